// For the benchmark, which is outside the package that depends on it.
export * from '@agentclientprotocol/sdk'
