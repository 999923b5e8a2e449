# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
# Debian's PostgreSQL would start a server on the machine, and Debian has no MongoDB.
[ -x "$tools/postgresql/bin/postgres" ] || conda_install postgresql 17 || { say "PostgreSQL needs micromamba." && exit 1; }
[ -x "$tools/mongodb/bin/mongod" ] || conda_install mongodb 8 || { say "MongoDB needs micromamba." && exit 1; }
