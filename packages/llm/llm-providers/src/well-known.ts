import type { Dialect } from '@dsh/llm'
import { GEMINI, GLM, GROQ, KIMI, MISTRAL, OPENROUTER, QWEN } from './dialects.ts'

export interface KnownProvider {
  name: string
  defaultURL?: string
  /** If set, a `baseURL` in the settings that does not match declares a custom provider with the same id. */
  urlPattern?: RegExp
  /** The path of a base URL that has none. */
  defaultPath?: string
  /** The protocol of a model that is not in the catalogue. */
  protocol?: string
  /** The server runs locally and requires no API key. */
  local?: boolean
  images?: boolean
  dialect?: Dialect
  /** The model to use if the user has this provider's key and has selected none. */
  defaultModel?: string
  /** The server defaults to the model's output limit, and may count an explicit limit against credit or rate limits. */
  omitsMaxTokens?: boolean
  /** The header for the session id, by which the provider routes a session's requests to the same prompt cache. */
  sessionHeader?: string
}

const OPENAI_API = {
  protocol: 'openai-responses',
  images: true,
  dialect: { maxTokensField: 'max_completion_tokens' },
  defaultModel: 'gpt-6.2-sol',
  omitsMaxTokens: true,
} as const

/** In the order in which the default model follows keys. Each id yields the vendor's own `<ID>_API_KEY` variable. */
export const WELL_KNOWN = new Map<string, KnownProvider>(
  Object.entries({
    anthropic: {
      name: 'Anthropic',
      defaultURL: 'https://api.anthropic.com',
      protocol: 'anthropic',
      images: true,
      defaultModel: 'claude-sonnet-5-6',
    },
    openai: { ...OPENAI_API, name: 'OpenAI', defaultURL: 'https://api.openai.com/v1' },
    gemini: {
      name: 'Gemini',
      defaultURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
      images: true,
      dialect: GEMINI,
      defaultModel: 'gemini-flash-latest',
      omitsMaxTokens: true,
    },
    openrouter: {
      name: 'OpenRouter',
      defaultURL: 'https://openrouter.ai/api/v1',
      images: true,
      dialect: OPENROUTER,
      sessionHeader: 'x-session-id',
      defaultModel: '~deepseek/deepseek-flash-latest',
      omitsMaxTokens: true,
    },
    dashscope: {
      name: 'Qwen (DashScope)',
      defaultURL: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      urlPattern: /^https:\/\/[\w.-]+\.(aliyuncs|qwencloudapi)\.com\/compatible-mode\//,
      dialect: QWEN,
      defaultModel: 'qwen4-max',
    },
    moonshot: {
      name: 'Kimi (Moonshot)',
      defaultURL: 'https://api.moonshot.ai/v1',
      urlPattern: /^https:\/\/api\.moonshot\.(ai|cn)\/v1/,
      dialect: KIMI,
      defaultModel: 'kimi-k3.1-pro',
    },
    zai: {
      name: 'GLM (Z.ai)',
      defaultURL: 'https://api.z.ai/api/paas/v4',
      urlPattern: /^https:\/\/(api\.z\.ai|open\.bigmodel\.cn)\/api\/(coding\/)?paas\//,
      dialect: GLM,
      defaultModel: 'glm-5.4',
    },
    minimax: {
      name: 'MiniMax',
      defaultURL: 'https://api.minimax.io/anthropic',
      urlPattern: /^https:\/\/api\.(minimax\.io|minimaxi\.com)\/anthropic/,
      protocol: 'anthropic',
      defaultModel: 'MiniMax-M4',
    },
    xai: {
      name: 'xAI',
      defaultURL: 'https://api.x.ai/v1',
      urlPattern: /^https:\/\/api\.x\.ai\/v1\/?$/,
      protocol: 'openai-responses',
      defaultModel: 'grok-4.7',
      omitsMaxTokens: true,
    },
    mistral: {
      name: 'Mistral',
      defaultURL: 'https://api.mistral.ai/v1',
      urlPattern: /^https:\/\/(api|codestral)\.mistral\.ai\//,
      dialect: MISTRAL,
      defaultModel: 'mistral-large-latest',
      omitsMaxTokens: true,
    },
    groq: {
      name: 'Groq',
      defaultURL: 'https://api.groq.com/openai/v1',
      urlPattern: /^https:\/\/api\.groq\.com\//,
      dialect: GROQ,
      defaultModel: 'openai/gpt-oss-120b',
    },
    'azure-openai': {
      ...OPENAI_API,
      name: 'Azure OpenAI',
      urlPattern: /^https:\/\/[\w.-]+\.azure\.com(\/openai\/v1)?\/?$/,
      defaultPath: '/openai/v1',
    },
    ollama: { name: 'Ollama', defaultURL: 'http://127.0.0.1:11434/v1', local: true },
    'llama.cpp': { name: 'llama.cpp', defaultURL: 'http://127.0.0.1:8080/v1', local: true },
    vllm: { name: 'vLLM', defaultURL: 'http://127.0.0.1:8000/v1', local: true },
    lmstudio: { name: 'LM Studio', defaultURL: 'http://127.0.0.1:1234/v1', local: true },
  } satisfies Record<string, KnownProvider>),
)

/** Returns the preset that applies to the provider `id`, given the `baseURL` in its settings. */
export function findPreset(id: string, baseURL: string | undefined): KnownProvider | undefined {
  const preset = WELL_KNOWN.get(id)
  return baseURL && preset?.urlPattern?.test(baseURL) === false ? undefined : preset
}
