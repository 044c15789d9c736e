export { default } from './.dsh-sdk/vitest.js'
