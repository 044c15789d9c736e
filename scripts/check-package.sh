#!/usr/bin/env bash
# Verifies that dsh runs a task when installed outside the checkout, from a tarball and from the last commit by git URL.
# Also uses the installed dsh to create, test, pack, install and run new bundles.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

verify_installation() {
  mkdir "$temp_directory/$1"
  cd "$temp_directory/$1"
  echo '{}' >package.json
  npm install --no-audit --no-fund "$2"
  test -s node_modules/dsh/apps/cli/dist/THIRD-PARTY-NOTICES.txt
  test -s node_modules/dsh/apps/cli/dist/sdk/testkit.js
  DSH_HOME="$temp_directory/$1-home" node_modules/.bin/dsh --profile headless --model replay/example 'Fix the test' </dev/null
  node --test dsh-example/median.test.mjs >/dev/null
  cp -r node_modules/dsh/docs/examples/embed .
  test -s node_modules/dsh/apps/cli/dist/embed.d.cts
  DSH_HOME="$temp_directory/$1-home" node embed/index.mjs
  test -s note.txt
  echo "ok: installed from $1"
}

verify_bundle_authoring() (
  export PATH="$temp_directory/tarball/node_modules/.bin:$PATH" DSH_HOME="$temp_directory/author-home"
  mkdir "$temp_directory/author"
  cd "$temp_directory/author"
  dsh plugin new full --client
  dsh plugin new plain
  (cd full && npm install --no-audit --no-fund && npm test && npm pack --pack-destination ..)
  # The dependencies of `plain` are a subset of those of `full`.
  mv full/node_modules plain
  (cd plain && npm pack --pack-destination ..)
  rm -rf full plain

  dsh plugin --profile headless add ./full-0.1.0.tgz ./plain-0.1.0.tgz
  for name in full plain; do
    echo "[{ calls: [{ name: ${name}_greet, args: { name: Ada } }] }, { expect: 'Hello, Ada!', text: Greeted. }]" >script.yml
    dsh --profile headless --model replay/script.yml 'Greet Ada' </dev/null
  done
  echo "ok: wrote, tested, packed, installed and ran two bundles"
)

(cd "$root" && npm pack --pack-destination "$temp_directory")
verify_installation tarball "$temp_directory"/dsh-*.tgz
size=$(du -sm "$temp_directory/tarball/node_modules" | cut -f1)
echo "installed with its dependencies: $size MB (limit: 80 MB)"
test "$size" -le 80
verify_bundle_authoring
bash "$root/scripts/check-pi-ai.sh" "$temp_directory/tarball/node_modules/.bin/dsh"
verify_installation git "git+file://$root"
