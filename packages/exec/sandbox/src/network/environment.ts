import { PROXY_PORT } from './relay.ts'

const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`
const PROXY_VARIABLES = [
  // ALL_PROXY is not a SOCKS URL, because some Python clients then fail without an optional package.
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  // These override a proxy in the tool's configuration file, which is unreachable from the sandbox.
  'npm_config_proxy',
  'npm_config_https_proxy',
  'YARN_HTTP_PROXY',
  'YARN_HTTPS_PROXY',
  'CARGO_HTTP_PROXY',
]
const DIRECT_HOSTS = 'localhost,127.0.0.1,::1,0.0.0.0,.localhost'
const JAVA_OPTIONS = [
  ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${PROXY_PORT}`),
  // Maven ignores the standard properties without this one.
  '-Daether.connector.http.useSystemProperties=true',
].join(' ')

/** The variables that route a command's connections through the proxy. */
export function createProxyEnvironment(): Record<string, string> {
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, PROXY_URL])),
    NO_PROXY: DIRECT_HOSTS,
    no_proxy: DIRECT_HOSTS,
    // This slows Node's startup. A lazy preload in NODE_OPTIONS would not, but fails under `node --permission`.
    NODE_USE_ENV_PROXY: process.env.NODE_USE_ENV_PROXY ?? '1',
    JAVA_TOOL_OPTIONS: `${process.env.JAVA_TOOL_OPTIONS ?? ''} ${JAVA_OPTIONS}`.trim(),
  }
}
