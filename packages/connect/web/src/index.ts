export * from './service.ts'
export { Web as default } from './service.ts'
