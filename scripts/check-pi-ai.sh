#!/usr/bin/env bash
# Type-checks and tests the optional bundle @dsh/pi-ai, whose dependencies come from the registry.
# The argument is the dsh command to test. The default is this checkout's build.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dsh=${1:-$root/apps/cli/bin/dsh.js}
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

cp -r "$root/apps/cli/bundles/pi-ai/." "$temp_directory"
cd "$temp_directory"
DSH_HOME="$temp_directory/home" node "$dsh" plugin sdk
tools=$(node -p "Object.entries(require('./.dsh-sdk/versions.json')).map((entry) => entry.join('@')).join(' ')")
# shellcheck disable=SC2086 # `tools` is a list of package specifiers.
npm install --no-audit --no-fund --ignore-scripts --legacy-peer-deps $tools vite
npx tsc
npx vitest run
echo "ok: type-checked, installed and ran @dsh/pi-ai"
