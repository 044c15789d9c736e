packages:
  - apps/*
  - packages/*/*

# Third-party versions, stated once for every package.
catalog:
  '@agentclientprotocol/sdk': ^2.16.1
  '@types/picomatch': ^4.0.3
  picomatch: ^4.0.7
  '@types/proxy-from-env': ^1.0.4
  '@vscode/ripgrep': ^1.18.0
  '@modelcontextprotocol/client': ^2.6.0
  '@modelcontextprotocol/sdk': ^1.32.3
  '@modelcontextprotocol/server-everything': ^2026.8.31
  jsonc-parser: ^3.3.1
  better-sqlite3: ^13.2.0
  birpc: ^4.2.0
  bullmq: ^6.9.14
  msgpackr: ^2.1.6
  ioredis: ^6.2.0
  cordis: 4.0.0-rc.11
  core-js: ^3.51.0
  cross-spawn: ^8.0.0
  e2b: 2.68.0
  eventsource-parser: ^4.1.5
  '@types/hast': ^3.0.5
  encoding-sniffer: ^1.0.2
  hast-util-from-parse5: ^8.1.1
  hast-util-to-mdast: ^10.1.4
  ipaddr.js: ^2.5.0
  mdast-util-gfm: ^3.1.0
  mdast-util-to-markdown: ^2.2.7
  parse5: ^8.1.1
  http-proxy-agent: ^9.1.1
  https-proxy-agent: ^9.1.2
  ignore: ^7.0.21
  import-meta-resolve: ^4.2.0
  proxy-from-env: ^2.1.0
  socks-proxy-agent: ^10.1.1
  react: ^19.3.1
  react-dom: ^19.3.1
  open: ^11.0.4
  mrmime: ^2.0.1
  p-limit: ^7.3.3
  schemastery: ^3.18.0
  sharp: ^0.35.6
  sucrase: ^3.35.1
  '@lydell/node-pty': ^1.1.0
  '@xterm/headless': ^6.0.0
  '@earendil-works/pi-tui': ^1.12.0
  '@types/ws': ^8.18.2
  vscode-jsonrpc: ^10.0.2
  vscode-languageserver-types: ^3.18.6
  ws: ^8.23.4
  '@floating-ui/dom': ^1.8.1
  '@mermaid-js/tiny': ^12.4.0
  '@shikijs/core': ^4.8.3
  '@shikijs/engine-javascript': ^4.8.3
  '@shikijs/langs': ^4.8.3
  diff: ^10.0.1
  immer: ^11.2.26
  katex: ^0.19.15
  lucide-react: ^1.99.0
  marked: ^18.4.6
  '@types/react': ^19.3.5
  '@types/react-dom': ^19.3.0
  openai: ^7.83.0
  '@anthropic-ai/sdk': ^1.25.0
  unbash: ^6.0.6
  yaml: ^2.9.1
  zod: ^4.7.3

# Tests may import any workspace package; source may import only what its manifest lists.
hoistWorkspacePackages: true
publicHoistPattern:
  - '@dsh/*'
  - zod

allowBuilds:
  better-sqlite3: false
  core-js: false
  esbuild: false
  msgpackr-extract: false
  sharp: false

# Speed only. Each change has its reason beside it.
patchesDir: scripts/patches
patchedDependencies:
  cordis@4.0.0-rc.11: scripts/patches/cordis@4.0.0-rc.11.patch
