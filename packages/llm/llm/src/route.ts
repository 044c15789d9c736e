import { MAX_TIMER_MS } from '@dsh/util'
import * as z from 'zod'
import type { Address } from './access.ts'
import type { ModelInfo } from './adapter.ts'
import type { Attachments } from './attachments.ts'
import type { Prices } from './pricing.ts'
import type { Endpoint } from './refusal.ts'
import type { LlmRequest } from './stream.ts'
import type { Deadlines, ReplyDecoder } from './transport.ts'

export interface ModelSpec {
  id: string
  name?: string
  contextWindow?: number
  /** The output limit of a request that sets none. */
  maxTokens?: number
  prices?: Prices
  images?: boolean
  /** The efforts that it takes. Without a list, any is passed on. */
  efforts?: string[]
}

/** All that differs from one provider to another. */
export interface Route extends Partial<Deadlines> {
  name: string
  keyRef?: string
  /** What is known of its models. Any other id passes through. */
  models: readonly ModelSpec[]
  /** Whether a model takes images, unless its entry says. */
  images?: boolean
  reasoning?: ModelInfo['reasoning']
  /** The server may cut a prompt to its window without saying so. */
  mayCutPrompts?: boolean
  /** Asked for each request, so that a new key takes effect at once. */
  address(): Promise<Address>
  /** Asked once, at the first request, so that its code can load then. */
  protocol(): Promise<Protocol>
  /** The share of the list price that is charged at a given time. */
  priceFactor?(at: Date): number
}

/** What a request may carry besides text. */
export interface Extras {
  /** Absent if the model takes no images. */
  attachments?: Attachments
  /** Whether the model's signatures go back to it. */
  signatures: boolean
}

/** A wire format. */
export interface Protocol {
  endpoint(address: Address): Pick<Endpoint, 'url' | 'headers'>
  prepare(request: LlmRequest, extras: Extras): Promise<PreparedCall>
}

/** How one server's use of a protocol differs from another's. A protocol reads the fields that apply to it. */
export interface Dialect {
  /** By default `max_tokens`. */
  maxTokensField?: 'max_tokens' | 'max_completion_tokens'
  /** The field in which every assistant message carries its reasoning back, if the provider wants it. */
  reasoningField?: string
  /** Stands in for the `extra_content` of a call that the model did not make itself. */
  foreignCallExtra?: object
  /** The fields that set the effort. By default `reasoning_effort`, if one was asked for. */
  effortFields?(request: LlmRequest): Record<string, unknown>
}

/** `provider` is its name in messages. */
export type OpenProtocol = (provider: string, dialect: Dialect) => Promise<Protocol>

export interface PreparedCall {
  body: Buffer[]
  /** How much of the body is images. */
  imageBytes: number
  decoder: ReplyDecoder
}

const tokens = z.int().positive().optional()
const price = z.number().nonnegative()
/** A timer fires at once if it is set for longer than this. */
const timeout = z.int().min(1).max(MAX_TIMER_MS).optional()

const Model = z.strictObject({
  id: z.string().min(1),
  name: z.string().optional(),
  contextWindow: tokens,
  maxTokens: tokens,
  prices: z
    .strictObject({ input: price, output: price, cacheRead: price.optional(), cacheWrite: price.optional() })
    .optional(),
  images: z.boolean().optional(),
  efforts: z.array(z.string()).optional(),
})

/** The config that every route has. */
export const ROUTE_FIELDS = {
  baseURL: z.string().optional(),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable, not the key itself')
    .optional(),
  models: z.array(Model).default([]),
  idleTimeoutMs: timeout,
  payloadTimeoutMs: timeout,
}

/** Later entries amend earlier ones of the same id. */
export function mergeModels(...specs: ModelSpec[]): ModelSpec[] {
  const byId = new Map<string, ModelSpec>()
  for (const spec of specs) byId.set(spec.id, { ...byId.get(spec.id), ...spec })
  return [...byId.values()]
}
