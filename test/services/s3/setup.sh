# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
apt_install curl
[ -x "$tools/minio-server/bin/minio" ] || conda_install minio-server 2025 || { say "MinIO needs micromamba." && exit 1; }
