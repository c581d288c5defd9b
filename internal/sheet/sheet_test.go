package sheet

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/armsrace/armsrace/spec"
)

func readLog(text string, required ...string) (arms []string, rewards []float64, err error) {
	table, err := Read([]byte(text), required...)
	if err != nil {
		return nil, nil, err
	}
	if arms, err = Named(table, "item_id", table.Texts); err == nil {
		rewards, err = Named(table, "reward", table.Numbers)
	}
	return arms, rewards, err
}

func TestEveryWayOfSavingGivesTheCleanFilesTable(t *testing.T) {
	const clean = "item_id,reward\né,0.5\nb,1234.25\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"loose accents":   strings.ReplaceAll(clean, "é", "e\u0301"),
		"bars":            strings.ReplaceAll(clean, ",", "|"),
		"German":          "sep=;\nitem_id;reward\né;0,5\nb;1.234,25\n",
		"French":          "item_id;reward\né;0,50 €\nb;1\u202f234,25 €\n",
		"typed":           " Item ID , REWARD\n é , 50%\nb, \"$1,234.25\"",
		"titles":          "The 5\" banners\nMarch,\n\n" + clean,
		"empty rows":      "item_id,reward,,\n,,,\né,0.5,,\n\n  \nb,1234.25\n,\n",
		"index column":    ",item_id,reward\n0,é,0.5\n1,b,1234.25\n",
		"joined files":    "item_id,reward\né,0.5\nitem_id,reward\nb,1234.25\n",
		"unused Latin-1":  "item_id,reward,note\né,0.5,caf\xe9\nb,1234.25\n",
	} {
		for _, required := range [][]string{nil, {"item_id", "reward"}} {
			arms, rewards, err := readLog(text, required...)
			if err != nil || !slices.Equal(arms, []string{"é", "b"}) || !slices.Equal(rewards, []float64{0.5, 1234.25}) {
				t.Errorf("%s, requiring %v: got %q, %v, %v", name, required, arms, rewards, err)
			}
		}
	}
}

func TestRefusalsNameThePlaceAndTheCause(t *testing.T) {
	const header = "item_id,reward\n"
	for text, want := range map[string]string{
		"\n \n":                          "the file is empty",
		"":                               "the file is empty",
		"PK\x03\x04\x00":                 "not CSV text",
		header:                           "no rows below the header on line 1",
		"Log\nitem_id;rewards\na;1":      `line 2: there is no column called "reward": did you mean rewards?`,
		"item_id,reward,reward\na,1,2":   "columns 2 and 3 are both called",
		header + "a,1\n\nb,NaN":          `line 4: reward is "NaN", but must be a number`,
		header + "a,1e999":               `line 2: reward is "1e999"`,
		header + "a,0x10":                `line 2: reward is "0x10"`,
		header + "a,1/3":                 `line 2: reward is "1/3"`,
		header + "a":                     "line 2: reward is empty",
		header + ",1":                    "line 2: item_id is empty",
		header + "caf\xe9,1":             "not UTF-8",
		header + "a,0,5":                 "line 2 has 3 cells",
		header + "\"a,1\nb,2\n":          "line 2: a quotation mark",
		header + `a,"1,234"`:             `line 2: reward is "1,234", which could be 1.234 or 1234`,
		"item_id;reward\na;1.234":        "could be 1.234 or 1234",
		"item_id;reward\na;0.5\nb;0,5\n": `line 3: reward is "0,5", but line 2 has "0.5"`,
	} {
		_, _, err := readLog(text, "item_id", "reward")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFilePastTheLimitIsRefused(t *testing.T) {
	if _, err := Read(make([]byte, MaxBytes+1)); err == nil || !strings.Contains(err.Error(), "the limit is 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAColumnIsReadInOneNotation(t *testing.T) {
	for cells, want := range map[string][]float64{
		"1.234 2":                {1.234, 2},
		"1.234 0,5":              {1234, 0.5},
		"1,234 0.5":              {1234, 0.5},
		"1,234 1,000,000":        {1234, 1e6},
		"0,125":                  {0.125},
		"TRUE False yes":         {1, 0, 1},
		"0.7% −2 (3) 1E-3 1'000": {0.007, -2, -3, 0.001, 1000},
	} {
		_, got, err := readLog("item_id\treward\na\t" + strings.ReplaceAll(cells, " ", "\na\t"))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", cells, got, err)
		}
	}
}

func TestProbabilitiesMayBeFractionsAndLieInTheUnitInterval(t *testing.T) {
	table, _ := Read([]byte("p,q,r\n1/3,1/0,25\n25%,0,0\n"))
	if got, err := table.Probabilities(0); err != nil || !slices.Equal(got, []float64{1. / 3, 0.25}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, column := range []int{1, 2} {
		if got, err := table.Probabilities(column); err == nil {
			t.Errorf("column %d gave %v", column, got)
		}
	}
}

func TestCountsHaveNoDecimals(t *testing.T) {
	table, _ := Read([]byte("a;b;c;d\n12,000;11.500;1,5;-1\n7;2.000;1;1\n"))
	for column, want := range [][]float64{{12000, 7}, {11500, 2000}, nil, nil} {
		if got, err := table.numbers(column, Counts()); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("column %d gave %v, %v", column, got, err)
		}
	}
}

func TestALoneColumnKeepsItsCommas(t *testing.T) {
	table, err := Read([]byte("Name\nLovelace, Ada\n\"Turing, Alan\"\n"), "name")
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := table.Texts(0); !slices.Equal(got, []string{"Lovelace, Ada", "Turing, Alan"}) {
		t.Errorf("got %q", got)
	}
}

func TestEscapedTextIsNoFormulaAndReadsBack(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@a": "'@a", " =a": "' =a", "\ta": "'\ta", "'=a": "''=a",
		"ucb(c=2)": "ucb(c=2)", "'tis": "'tis", "": "",
	} {
		if got := Escape(text); got != want || unescape(got) != text {
			t.Errorf("%q gave %q, and then %q", text, got, unescape(got))
		}
	}
}

func TestACellMayHoldAnyNumberThatASpecMay(t *testing.T) {
	if maxMagnitude != spec.MaxMagnitude {
		t.Errorf("the bounds are %g and %g", maxMagnitude, spec.MaxMagnitude)
	}
}
