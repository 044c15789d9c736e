import { readFile } from 'node:fs/promises'

export interface CatalogDeclaration {
  name: string
  signature: string
  doc: string
}

/** The data that the build extracts from the built-in declarations. */
export interface Catalog {
  services: CatalogDeclaration[]
  events: CatalogDeclaration[]
  slots: CatalogDeclaration[]
  /** Types, classes and functions, as TypeScript with its comments. `module` is set where a package exports one. */
  types: { name: string; text: string; module?: string }[]
}

const CATALOG_URL = new URL(
  import.meta.url.endsWith('.ts') ? '../../../../apps/cli/dist/catalog.json' : 'catalog.json',
  import.meta.url,
)

let catalog: Catalog | undefined

export async function readCatalog(): Promise<Catalog> {
  return (catalog ??= JSON.parse(await readFile(CATALOG_URL, 'utf8')) as Catalog)
}
