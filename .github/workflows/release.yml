# A tag such as v0.1.0 drafts a release. Started by hand, the workflow builds and checks, and drafts nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        # Linux is built in Debian 12, so that the binary needs no newer C library than that has.
        include:
          - { runner: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { runner: macos-15 }
          - { runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - name: Keep line endings, since prompts and migrations are embedded as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: python3 scripts/package/build.py --out dist
      - run: python3 scripts/package/check.py dist/*.${{ runner.os == 'Windows' && 'zip' || 'tar.gz' }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      COMPOSE_FILE: deploy/compose.yaml
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Start the team set-up as the manual does
        run: |
          printf '%s\n' DOMAIN=localhost {DATABASE_PASSWORD,S3_SECRET_KEY}="$(openssl rand -hex 24)" >deploy/.env
          docker compose build
          openssl rand -hex 12 | docker compose run --rm -T server-1 users update local --name admin --password
          docker compose up --detach
      - name: Reach it through the proxy
        run: curl --fail --insecure --retry 30 --retry-delay 2 --retry-all-errors https://localhost/api/health
      - if: failure()
        run: docker compose logs

  draft:
    if: github.event_name == 'push'
    needs: [archive, compose]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the binary's version
        run: ls dist/researchx-"${GITHUB_REF_NAME#v}"-*
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
