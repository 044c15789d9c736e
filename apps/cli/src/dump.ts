import { resolve } from 'node:path'
import { dumpRows, walkRows, type Row } from '@dsh/boot'
import { addKnownSecrets, ConfigRedactor, Redactor, SECRET_MASK } from '@dsh/settings'

const NOTE = `# ${SECRET_MASK} stands for a value that may be a secret.\n`

/** Masks secrets, because dumps are pasted into bug reports. No plugin is loaded, so no schema identifies them. */
export async function dumpConfig(rows: Row[], home: string): Promise<string> {
  const knownSecrets = new Redactor()
  await addKnownSecrets(knownSecrets, home, resolve('.env'))
  const redactor = new ConfigRedactor(knownSecrets)
  const configured = [...walkRows(rows)].filter(({ children, fields }) => !children && fields.config !== undefined)
  for (const { fields } of configured) redactor.addConfig(fields.config)
  for (const row of configured) row.fields = { ...row.fields, config: redactor.redactConfig(row.fields.config) }
  const text = await dumpRows(rows)
  return text.includes(SECRET_MASK) ? text + NOTE : text
}
