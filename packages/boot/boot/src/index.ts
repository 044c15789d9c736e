export * from './boot.ts'
export * from './change.ts'
export { composeLayers, type Layer, parseRows } from './compose.ts'
export { checkStarted } from './diagnosis.ts'
export { type ComposedProfile, composeProfile, type Origin, type ProfileOptions, readProfile } from './layers.ts'
export { dumpRows, dumpValue } from './dump.ts'
export * from './environment.ts'
export { isExpression } from './expression.ts'
export * from './home.ts'
export * from './launch.ts'
export { isWithinFiber, type LoaderEntry, Loader, normalizeInject, STATE } from './loader.ts'
export { ConfigError, formatDiagnostic, formatLocation, suggestName } from './config-error.ts'
export { resolveExport, type InstalledPackage, findPackage, type BuiltinModules } from './modules.ts'
export * from './options.ts'
export {
  readBundleNames,
  checkProfileName,
  ensureProfile,
  type Manifest,
  getProfileDirectory,
  readBundle,
  readManifest,
  readPatch,
  TEMPLATES,
  type BuiltinBundles,
} from './profile.ts'
export { walkRows, FIELDS, type Row } from './row.ts'
export { checkValue, type StandardSchema } from './schema.ts'
export { mountSubtree } from './subtree.ts'
export { parseYaml, readText, readYaml, type YamlFile } from './yaml.ts'
export * from './scope/notify.ts'
export * from './scope/scope.ts'
export * from './scope/scoped-map.ts'
