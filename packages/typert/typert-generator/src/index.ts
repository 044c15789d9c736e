export { TypertEmitError } from './error.ts'
export { generateArtefacts, type Generated, type GenerateOptions } from './generate.ts'
export { EXPORTS_FIX } from './package.ts'
