import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { CodedError } from '@dsh/util'
import type * as Ast from 'typescript/ast'
import type * as Sync from 'typescript/sync'
import type { SourceLocation } from './model.ts'

export interface Compiler {
  ts: typeof Sync
  ast: typeof Ast
}

/** One open program. */
export type Analysis = Compiler & Pick<Sync.Project, 'program' | 'checker'>

/** Loads the TypeScript installed beside `tsconfig`. It is resolved at run time, so that dsh never bundles it. */
export async function loadCompiler(tsconfig: string): Promise<Compiler> {
  const importModule = (name: string) =>
    import(/* @vite-ignore */ pathToFileURL(createRequire(tsconfig).resolve(name)).href)
  try {
    return { ts: await importModule('typescript/sync'), ast: await importModule('typescript/ast') }
  } catch (cause) {
    const errorMessage = `Typert needs TypeScript 7.1 or later beside ${tsconfig}. Run "npm install --save-dev typescript@7".`
    throw new CodedError('TYPERT_PROJECT', errorMessage, { cause })
  }
}

export function getSourceLocation(node: Ast.Node): SourceLocation {
  const source = node.getSourceFile()
  return { file: source.fileName, line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1 }
}

export function assertNoDiagnostics({ ts, program }: Analysis, diagnostics: readonly Sync.Diagnostic[]): void {
  if (diagnostics.length) throw new CodedError('TYPERT_PROJECT', ts.formatDiagnostics(diagnostics, program).trim())
}
