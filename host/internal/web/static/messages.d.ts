// The JSON of the calls that the pages make, as far as they read it. The protos describe each field.
import type { Axis } from "./view.js";

/** JSON has no NaN or infinity, so those come as text. */
export type Double = number | string;
export type Files = Record<string, string>;
export type Kind = "KIND_ENVIRONMENT" | "KIND_AGENT" | "KIND_DISTRIBUTION" | "KIND_DRIFT";

export interface Entry {
  kind: Kind;
  name: string;
  aliases: string[];
  doc: string;
  parameters: Parameter[];
}

export interface Parameter {
  name: string;
  doc: string;
  type: "number" | "integer" | "bool" | "text" | "file" | "spec";
  list: boolean;
  required: boolean;
  default_text: string;
  allowed: string;
  choices: string[];
  of: Kind;
  takes_number: boolean;
  min: Limit | null;
  max: Limit | null;
}

export interface Limit {
  value: number;
  excluded: boolean;
}

export interface SpecCall {
  entry: string;
  arguments: { name: string; source: string; text: string; call: SpecCall | null }[];
}

export interface Info {
  features: number;
  late: boolean;
  actions: number;
  states: number;
  steps: number;
  episodes: number;
  horizon: number;
  action_names: string[];
}

/** Run is what decides the luck of one practice run. */
export interface Run {
  env: string;
  files: Files;
  steps: number;
  seed: string;
}

export interface Step {
  rewards: number[];
  next_states: number[];
  ends: End[];
  done: boolean;
}

export type End = "END_UNSPECIFIED" | "END_TERMINATED" | "END_TRUNCATED";

/** Move is one step of one run. Only a grid has a next state, and only one with episodes an end. */
export interface Move {
  action: number;
  reward: number;
  next: number;
  end?: End;
}

export interface Playthrough {
  agent: string;
  actions: number[];
  rewards: number[];
  regrets: number[];
}

export interface Review {
  means: { values: number[] }[];
  yours: Playthrough;
  agents: Playthrough[];
  best_arm_changes: boolean;
  means_axis: Axis;
  pulls_axis: Axis;
  regret_axis: Axis;
}

export interface Trace {
  info: Info;
  means: { values: number[] }[];
  playthrough: Playthrough;
  beliefs: { series: Record<string, { values: Double[] } | undefined> }[];
  means_axis: Axis;
  beliefs_axis: Axis;
}

export interface GridTrace {
  grid: Grid;
  states: number[];
  actions: number[];
  rewards: number[];
  next_states: number[];
  ends: End[];
  changes: { steps: number[]; pairs: number[]; values: Double[] } | null;
  cut_short: boolean;
}

export interface Grid {
  columns: number;
  cells: GridCell[];
  directions: Direction[];
  discount: number;
  start_value: number;
  start_state: number;
  horizon: number;
  average: boolean;
  step_reward: number;
  goal_reward: number;
  aim_chance: { low: number; high: number } | null;
}

export type Direction = "up" | "right" | "down" | "left";

export interface GridCell {
  kind: "floor" | "wall" | "goal" | "hazard";
  label: string;
  state?: number;
  value: number;
  best_actions: number[];
}

/** Plan is a tournament file. A number may be given as text, which keeps every digit of a seed. */
export interface Plan {
  name?: string;
  description?: string;
  runs?: Double;
  steps?: Double;
  episodes?: Double;
  seed?: Double;
  objective?: string;
  until_decided?: boolean;
  envs: (string | PlanEnv)[];
  agents: string[];
  hosting?: Record<string, string | boolean>;
}

export interface PlanEnv {
  env: string;
  steps?: Double;
  episodes?: Double;
  known?: boolean;
}

export interface Fault {
  field: string;
  index?: number;
  message: string;
  missing_file: string;
}

export interface RaceSize {
  envs: number;
  agents: number;
  runs: number;
  steps: number;
}

export interface Race {
  id: string;
  name: string;
  state: `RACE_STATE_${"QUEUED" | "RUNNING" | "FINISHED" | "FAILED" | "CANCELLED"}`;
  size: RaceSize;
  steps_done: number;
  steps_planned: number;
  failure: string;
  verdict: string;
  started_at: string;
}

export interface Tournament {
  id: string;
  name: string;
  seed_commitment: string;
  seed: string;
  closed: boolean;
  created_at: string;
  deadline: string | null;
  closed_at: string | null;
  runs: number;
  attempts: number;
  step_budget_seconds: number;
  total_budget_seconds: number;
  house_failure: string;
  random_completion: boolean;
  deadline_extensions: { at: string; from: string; to: string }[];
  seconds_per_step: number;
}

export interface Contestant {
  agent: string;
  name: string;
  house: boolean;
  you: boolean;
  revoked: boolean;
  progress: `PROGRESS_${"INVITED" | "PLAYING" | "FINISHED" | "FORFEITED" | "FAILED"}`;
  attempt: number;
  share_done: number;
  forfeit: string;
  random_share: number;
  receipt: string;
  rank: number;
  score: { mean: number; low: number; high: number } | null;
  earlier_attempts: Attempt[];
  next_attempt: number;
  may_retry: boolean;
  leak: string;
}

export type Attempt = { number: number } & Pick<Contestant, "progress" | "share_done" | "forfeit" | "receipt">;

export interface Standings {
  tournament: Tournament;
  revision: number;
  verdict: string;
  caveats: string[];
  readings: string[];
  environments: { label: string; spec: string }[];
  contestants: Contestant[];
  results: { env: string; agent: string; regret: Mean | null; total_reward: Mean | null; simple_regret: Mean | null }[];
}

export interface Board {
  standings: Standings;
  score_axis: Axis | null;
  stand_ins: Record<string, string>;
}

export interface Invitee {
  name: string;
  alias?: string;
}

export interface Invitation {
  name: string;
  alias: string;
  token: string;
  rehearsal_token: string;
}

type Empty = Record<string, never>;
type PlanFile = { file: string; files: Files };
type OfRace = { race_id: string };
type OfTournament = { tournament_id: string };

/** Calls holds each method's request and response. */
export interface Calls {
  "ArenaService/ListCatalog": [Empty, { entries: Entry[] }];
  "ArenaService/DescribeEnvironment": [Omit<Run, "seed">, { info: Info }];
  "ArenaService/OpenSession": [Partial<Run> & { episodes?: number }, { session: { id: string; states: number[] } }];
  "ArenaService/Step": [{ session_id: string; index: number; actions: number[] }, Step];
  "ArenaService/CloseSession": [{ session_id: string }, Empty];
  "InsightService/ReviewRun": [Run & { actions: number[] }, Review];
  "InsightService/TraceAgent": [Run & { agent: string }, Trace];
  "InsightService/SolveGrid": [Run, Grid];
  "InsightService/TraceGrid": [Run & { episodes: number; agent: string }, GridTrace];
  "InsightService/SplitSpec": [{ kind: Kind; spec: string }, { call: SpecCall | null }];
  "RaceService/ListPresets": [Empty, { presets: { name: string; description: string; json: string }[] }];
  "RaceService/CheckRace": [PlanFile, { faults: Fault[]; size: RaceSize | null }];
  "RaceService/StartRace": [PlanFile & { request_id: string }, { race: Race }];
  "RaceService/GetRace": [OfRace & { with_files?: boolean }, { race: Race; file: string; files: Files; earlier_release: boolean }];
  "RaceService/ListRaces": [{ page_size: number; page_token: string }, { races: Race[]; next_page_token: string }];
  "RaceService/CancelRace": [OfRace, { race: Race }];
  "RaceService/DeleteRace": [OfRace, Empty];
  "RaceService/ReadResult": [OfRace & { form: "RESULT_FORM_VIEW" | "RESULT_FORM_REPORT" }, { content: string }];
  "TournamentService/CreateTournament": [PlanFile, { tournament: Tournament }];
  "TournamentService/ListTournaments": [Empty, { tournaments: Tournament[] }];
  "TournamentService/ReadClassList": [{ name: string; content: string; columns: string[] }, { invitees: Invitee[]; reading: string }];
  "TournamentService/InviteEntrants": [OfTournament & { invitees: Invitee[]; skip_invited?: boolean; reissue?: boolean }, { invitations: Invitation[] }];
  "TournamentService/RevokeEntrant": [OfTournament & { name: string }, Empty];
  "TournamentService/AllowRetry": [OfTournament & { name: string }, { attempt: number }];
  "TournamentService/GetStandings": [OfTournament & { known_revision: number }, Omit<Board, "standings"> & { standings: Standings | null }];
  "TournamentService/ExtendDeadline": [OfTournament & { deadline: string }, { tournament: Tournament }];
  "TournamentService/DownloadTournament": [OfTournament & { form: `DOWNLOAD_FORM_${"GRADEBOOK" | "REPORT" | "AUDIT"}` }, { content: string }];
  "TournamentService/CloseTournament": [OfTournament, { tournament: Tournament }];
}

export interface Mean {
  mean: number;
  stderr: number;
}
