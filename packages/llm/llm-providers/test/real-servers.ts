import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { createTempDirectory, listenOnLoopback, waitUntil } from '@dsh/testkit'
import { onTestFinished } from 'vitest'
import { createTinyModel, STRICT_TEMPLATE } from './tiny-model.ts'

export const TRAINED_WINDOW = 32_768
const OLLAMA_TEMPLATE = `{{ if .Tools }}[TOOLS]{{ .Tools }}{{ end }}{{ range .Messages }}[{{ .Role }}]{{ .Content }}
{{- range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}
{{- end }}[assistant]`

/** In CI, a missing program fails its tests instead of skipping them. */
export function isUnavailable(program) {
  if (process.env.CI || !spawnSync(program, ['--help'], { stdio: 'ignore' }).error) return false
  console.warn(`Skipping the ${program} tests: it is not on PATH.`)
  return true
}

async function createModelDirectory() {
  return createTempDirectory({
    'tiny.gguf': await createTinyModel({ contextLength: TRAINED_WINDOW, chatTemplate: STRICT_TEMPLATE }),
    Modelfile: `FROM ./tiny.gguf\nPARAMETER num_thread 1\nTEMPLATE """${OLLAMA_TEMPLATE}"""\n`,
  })
}

async function findFreeUrl() {
  const { url, close } = await listenOnLoopback(createServer())
  await close()
  return new URL(url)
}

async function startServer([program, ...args], cwd, env, readyUrl) {
  const server = spawn(program, args, { cwd, env, stdio: 'ignore', detached: true })
  const closed = once(server, 'close')
  onTestFinished(async () => {
    // Ollama runs each model in a child process.
    process.kill(-Number(server.pid), 'SIGKILL')
    await closed
  })
  await waitUntil(async () => (await fetch(readyUrl)).ok)
}

export async function startLlamaCpp(contextSize) {
  const [directory, url] = [await createModelDirectory(), await findFreeUrl()]
  const options = `--offline --threads 1 --parallel 1 --port ${url.port} --ctx-size ${contextSize}`.split(' ')
  const env = { PATH: process.env.PATH, HOME: directory }
  await startServer(
    ['llama-server', '--model', join(directory, 'tiny.gguf'), ...options],
    directory,
    env,
    `${url}health`,
  )
  return url.origin
}

/** Starts Ollama with the model `tiny`. */
export async function startOllama() {
  const [directory, url] = [await createModelDirectory(), await findFreeUrl()]
  const env = { PATH: process.env.PATH, HOME: directory, OLLAMA_HOST: url.host, OLLAMA_NO_CLOUD: '1' }
  await startServer(['ollama', 'serve'], directory, env, `${url}api/version`)
  const { status, stderr } = spawnSync('ollama', ['create', 'tiny'], { cwd: directory, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`ollama create exited with ${status}: ${stderr}`)
  return url.origin
}
