export { isLoopback, parseHost, type WebRuntime } from './hosts.ts'
export type { IndexItem } from './injection.ts'
export { DEFAULT_PORT, type Route, type UpgradeRoute, WebServer, WebServer as default } from './server.ts'
