export interface ProviderSpec {
  name: string
  keyVariable: string
  /** The alternatives to the key, for a provider whose SDK has its own credential chain. */
  ambientCredentials?: string
}

/** The providers of pi-ai that dsh lacks, by pi-ai's id. The table is static, so that startup need not load pi-ai. */
export const PROVIDERS: Record<string, ProviderSpec> = {
  'amazon-bedrock': {
    name: 'Amazon Bedrock',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    ambientCredentials: 'AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY',
  },
  'google-vertex': {
    name: 'Google Vertex AI',
    keyVariable: 'GOOGLE_CLOUD_API_KEY',
    ambientCredentials: 'GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION with Application Default Credentials',
  },
  'ant-ling': { name: 'Ant Ling', keyVariable: 'ANT_LING_API_KEY' },
  baseten: { name: 'Baseten', keyVariable: 'BASETEN_API_KEY' },
  cerebras: { name: 'Cerebras', keyVariable: 'CEREBRAS_API_KEY' },
  'cloudflare-ai-gateway': { name: 'Cloudflare AI Gateway', keyVariable: 'CLOUDFLARE_API_KEY' },
  'cloudflare-workers-ai': { name: 'Cloudflare Workers AI', keyVariable: 'CLOUDFLARE_API_KEY' },
  fireworks: { name: 'Fireworks', keyVariable: 'FIREWORKS_API_KEY' },
  'github-copilot': { name: 'GitHub Copilot', keyVariable: 'COPILOT_GITHUB_TOKEN' },
  huggingface: { name: 'Hugging Face', keyVariable: 'HF_TOKEN' },
  'kimi-coding': { name: 'Kimi For Coding', keyVariable: 'KIMI_API_KEY' },
  meta: { name: 'Meta', keyVariable: 'META_API_KEY' },
  nvidia: { name: 'NVIDIA', keyVariable: 'NVIDIA_API_KEY' },
  opencode: { name: 'OpenCode Zen', keyVariable: 'OPENCODE_API_KEY' },
  'opencode-go': { name: 'OpenCode Go', keyVariable: 'OPENCODE_API_KEY' },
  'qwen-token-plan': { name: 'Qwen Token Plan', keyVariable: 'QWEN_TOKEN_PLAN_API_KEY' },
  radius: { name: 'Radius', keyVariable: 'RADIUS_API_KEY' },
  together: { name: 'Together', keyVariable: 'TOGETHER_API_KEY' },
  'vercel-ai-gateway': { name: 'Vercel AI Gateway', keyVariable: 'AI_GATEWAY_API_KEY' },
  xiaomi: { name: 'Xiaomi', keyVariable: 'XIAOMI_API_KEY' },
}
