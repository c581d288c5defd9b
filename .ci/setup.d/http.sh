# The walks through docs/reference/http.md. Debian has no grpcurl, but conda-forge has.
need curl curl
need jq jq
export PATH="$PATH:$PWD/.cache/grpcurl/bin"
command -v grpcurl >/dev/null || micromamba create --quiet --yes --prefix "$PWD/.cache/grpcurl" --channel conda-forge grpcurl=1.9
