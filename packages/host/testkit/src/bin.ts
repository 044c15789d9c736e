import { fileURLToPath } from 'node:url'

/** The built command. In a bundle's SDK, this file is replaced by one that names the installed dsh. */
export const DSH_BIN = fileURLToPath(new URL('../../../../apps/cli/bin/dsh.js', import.meta.url))
