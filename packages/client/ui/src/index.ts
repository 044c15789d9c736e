const featureModules = import.meta.glob<object>('./*/index.tsx', { eager: true })

/** The plugin of each feature, keyed by its id in the page's boot data. */
export const FEATURES: ReadonlyMap<string, object> = new Map(
  Object.entries(featureModules).map(([path, plugin]) => [`@dsh/ui/${path.split('/')[1]}`, plugin]),
)
