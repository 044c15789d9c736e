export * from './render.ts'
export * from './service.ts'
export { Skills as default } from './service.ts'
export * from './skill.ts'
