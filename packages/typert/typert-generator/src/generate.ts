import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import { CodedError } from '@dsh/util'
import type { SourceFile } from 'typescript/ast'
import type { API } from 'typescript/sync'
import { createClientArtefact, createHostArtefact } from './artefacts.ts'
import { type Analysis, type Compiler, loadCompiler, getSourceLocation, assertNoDiagnostics } from './compiler.ts'
import { TypertEmitError } from './error.ts'
import { MethodReader } from './methods.ts'
import { compareStrings, type Method } from './model.ts'
import { getDeclarationPath, EXPORTS_FIX, mayContribute, type Package, readPackage, writeFiles } from './package.ts'

export interface GenerateOptions {
  /** The directories of the packages to analyse. */
  packages: readonly string[]
  /** The tsconfig of the host program. */
  host: string
  /** The tsconfig of the client program, if there is one. */
  client?: string
}

export interface Generated {
  package: string
  /** As `<namespace>/<method>`. */
  endpoints: string[]
  files: string[]
}

/** Analyses the programs and writes each contributor's files. If a method is rejected, no file is modified. */
export async function generateArtefacts({ packages, host, client }: GenerateOptions): Promise<Generated[]> {
  const contributors = packages.map(readPackage).filter(mayContribute)
  if (!contributors.length) return []
  const compiler = await loadCompiler(resolve(host))
  const api = new compiler.ts.API()
  try {
    const hostAnalysis = openProgram(api, compiler, host)
    const contributions = contributors.map((owner) => ({ owner, methods: readMethods(owner, hostAnalysis) }))
    assertNoConflicts(contributions)
    const outputs = contributions.map(({ owner, methods }) => ({ owner, methods, files: renderFiles(owner, methods) }))
    writeFiles(new Map(outputs.flatMap(({ files }) => [...files])))
    if (client) checkClient(api, hostAnalysis, client, contributors)
    return outputs
      .filter(({ files }) => files.size)
      .map(({ owner, methods, files }) => ({
        package: owner.name,
        endpoints: methods.map(formatEndpoint),
        files: [...files.keys()],
      }))
  } finally {
    api.close()
  }
}

/** The host and the client are separate programs, since both merge their services into `Context`. */
function openProgram(api: API, compiler: Compiler, tsconfig: string, declarations: string[] = []): Analysis {
  if (!existsSync(tsconfig)) throw new CodedError('TYPERT_PROJECT', `there is no ${resolve(tsconfig)}`)
  const { options, fileNames, errors } = api.parseConfigFile(realpathSync(tsconfig))
  if (!(options.strictNullChecks ?? options.strict ?? true)) {
    throw new CodedError('TYPERT_PROJECT', `${tsconfig} must enable strictNullChecks to determine nullability`)
  }
  const program = api.createProgram([...fileNames, ...declarations], { ...options, skipLibCheck: false })
  const analysis = { ...compiler, program, checker: program.getProject().checker }
  assertNoDiagnostics(analysis, errors ?? [])
  return analysis
}

function readMethods(owner: Package, analysis: Analysis): Method[] {
  const reader = new MethodReader(analysis)
  const methods = listSourceFiles(owner, analysis).flatMap((source) => {
    assertNoDiagnostics(analysis, analysis.program.getSyntacticDiagnostics(source.fileName))
    return reader.read(source)
  })
  return methods.sort((a, b) => compareStrings(formatEndpoint(a), formatEndpoint(b)))
}

/** The package's source files that may contain a `@Remote` decorator. */
function listSourceFiles({ dir }: Package, { program }: Analysis): SourceFile[] {
  const isPackageFile = (file: string) => file.startsWith(dir + sep) && !file.slice(dir.length).includes('node_modules')
  return program
    .getSourceFileNames()
    .filter((file) => isPackageFile(resolve(file)) && !/\.d\.[cm]?ts$/.test(file))
    .filter((file) => readFileSync(file, 'utf8').includes('Remote'))
    .map((file) => program.getSourceFile(file)!)
}

/** A namespace must belong to one service, because a client mounts it as a unit. */
function assertNoConflicts(contributions: { owner: Package; methods: Method[] }[]): void {
  const owners = new Map<string, string>()
  const endpoints = new Set<string>()
  for (const { owner, methods } of contributions) {
    for (const method of methods) {
      const endpoint = formatEndpoint(method)
      const service = `"${method.service}" of ${owner.name}`
      const first = owners.get(method.namespace) ?? service
      const createConflictError = (construct: string) =>
        new TypertEmitError(construct, endpoint, method.location, 'Rename one.')
      if (first !== service) throw createConflictError(`a namespace shared with the service ${first}`)
      if (endpoints.has(endpoint)) throw createConflictError('two methods with the same name')
      owners.set(method.namespace, service)
      endpoints.add(endpoint)
    }
  }
}

function renderFiles({ name, dir, targets }: Package, methods: Method[]): Map<string, string> {
  const [first] = methods
  if (!targets) {
    if (!first) return new Map()
    throw new TypertEmitError(
      `a method that ${name} does not export`,
      formatEndpoint(first),
      first.location,
      EXPORTS_FIX,
    )
  }
  const host = createHostArtefact(name, dir, methods)
  const client = createClientArtefact(name, methods)
  return new Map([
    [targets.host, host.code],
    [getDeclarationPath(targets.host), host.declarations],
    [targets.client, client.code],
    [getDeclarationPath(targets.client), client.declarations],
  ])
}

/** Checks that the generated declarations compile in the client program, and that client code has no `@Remote`. */
function checkClient(api: API, host: Analysis, tsconfig: string, contributors: Package[]): void {
  const declarations = contributors.flatMap(({ targets }) => (targets ? getDeclarationPath(targets.client) : []))
  const client = openProgram(api, host, tsconfig, declarations)
  assertNoDiagnostics(client, client.program.getSemanticDiagnostics(declarations))
  const hostFiles = new Set(host.program.getSourceFileNames())
  const reader = new MethodReader(client)
  for (const source of contributors.flatMap((owner) => listSourceFiles(owner, client))) {
    const [mark] = hostFiles.has(source.fileName) ? [] : reader.findMarks(source)
    if (!mark) continue
    throw new TypertEmitError(
      'a remote method in client code',
      '@Remote',
      getSourceLocation(mark.member),
      'Move it to the host.',
    )
  }
}

const formatEndpoint = ({ namespace, method }: Method) => `${namespace}/${method}`
