export * from './render.ts'
export * from './service.ts'
export { SystemPrompt as default } from './service.ts'
