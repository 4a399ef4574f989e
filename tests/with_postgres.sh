#!/usr/bin/env bash
# Runs a command with NFCDS_TEST_POSTGRES set to a throwaway server on this machine.
# It needs Debian's or conda-forge's `postgresql` package.
set -euo pipefail
PATH="$PATH:$(printf '%s:' /usr/lib/postgresql/*/bin)"
command -v initdb >/dev/null || { echo "PostgreSQL is not installed: no initdb" >&2; exit 1; }

folder=$(mktemp -d)
password="secret$RANDOM$RANDOM"
port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')
echo "$password" > "$folder/password"

as_owner() { (cd "$folder" && "$@"); }
if [ "$(id -u)" = 0 ]; then  # the server refuses to run as root
  chown -R nobody "$folder"
  as_owner() { (cd "$folder" && runuser -u nobody -- env PATH="$PATH" "$@"); }
fi
trap 'as_owner pg_ctl -D data -m immediate stop >/dev/null 2>&1; rm -rf "$folder"' EXIT

as_owner initdb -D data -U nfcds -E UTF8 --auth=scram-sha-256 --pwfile=password >/dev/null
as_owner pg_ctl -D data -l log -w -o "-h 127.0.0.1 -p $port -k $folder" start >/dev/null
NFCDS_TEST_POSTGRES="postgresql://nfcds:$password@127.0.0.1:$port/postgres" "$@"
