// The texts that the host sends to every client. The host and the terminal import this module: no React, no DOM.
import { formatTemplate, hasTemplateParams, type TextParams, type UserText } from './user-text.ts'

const APPROVALS_EN = {
  SANDBOX_MODE: 'Permission mode {mode} requested.',
  SANDBOX_NETWORK: 'Network access requested.',
  SANDBOX_DIRECTORY: 'Write access requested for {path}.',
  SANDBOX_UNCONFINED: 'Execution without a sandbox requested ({problem}).',
  SANDBOX_JUSTIFICATION: 'Justification: {justification}',
  NETWORK_HOST: 'Allow connections to {host}?',
  NETWORK_REGISTRY: 'Allow {name} ({hosts})?',
  NETWORK_PRIVATE_ADDRESS: 'Allow connections to {address}, on your machine or private network?',
  NETWORK_RESOLVED_ADDRESS:
    '{host} resolves to {address}, on your machine or private network. Allow connections to it?',
  WEB_HOST: 'Network access requested to fetch from {host}.',
  MCP_CALL:
    'Call requested to "{tool}" of the MCP server "{server}", which runs outside the sandbox and may use the network.',
  MCP_CALL_READ_ONLY:
    'Call requested to "{tool}" of the MCP server "{server}", which runs outside the sandbox and may modify data although the session is read-only.',
  MCP_RESTART:
    'Restart requested for the MCP server "{server}": it runs outside the sandbox, and an agent may have changed {path}.',
  EXTENSION_RUN:
    'Execution requested for version {version} of the agent\'s plugin "{name}" inside dsh. The code runs outside the sandbox: it can access your files, your keys and the network.',
  EXTENSION_REPLACE: 'It replaces version {version}, which is restarted if the new version fails to start.',
  RULE_ASK: 'The ask rule {rule} in {source} matches this call.',
  RULE_UNCERTAIN: 'The command cannot be checked against the rule {rule} in {source}, because {reason}.',
  PLAN_MODE_TOOL: 'Plan mode is on, and this tool may have side effects.',
}

export type ApprovalCode = keyof typeof APPROVALS_EN

const APPROVALS_ZH: Record<ApprovalCode, string> = {
  SANDBOX_MODE: '请求使用权限模式 {mode}。',
  SANDBOX_NETWORK: '请求访问网络。',
  SANDBOX_DIRECTORY: '请求 {path} 的写入权限。',
  SANDBOX_UNCONFINED: '请求在沙箱之外运行（{problem}）。',
  SANDBOX_JUSTIFICATION: '理由：{justification}',
  NETWORK_HOST: '允许连接 {host} 吗？',
  NETWORK_REGISTRY: '允许访问 {name}（{hosts}）吗？',
  NETWORK_PRIVATE_ADDRESS: '允许连接本机或内网地址 {address} 吗？',
  NETWORK_RESOLVED_ADDRESS: '{host} 解析为本机或内网地址 {address}。允许连接吗？',
  WEB_HOST: '请求访问网络，以获取 {host} 的内容。',
  MCP_CALL: '请求调用 MCP 服务器“{server}”的“{tool}”。它在沙箱之外运行，可能访问网络。',
  MCP_CALL_READ_ONLY: '请求调用 MCP 服务器“{server}”的“{tool}”。它在沙箱之外运行，即使会话为只读，也可能修改数据。',
  MCP_RESTART: '请求重启 MCP 服务器“{server}”：它在沙箱之外运行，且智能体可能修改过 {path}。',
  EXTENSION_RUN:
    '请求在 dsh 内运行智能体的插件“{name}”（版本 {version}）。代码在沙箱之外运行，可以访问你的文件、密钥和网络。',
  EXTENSION_REPLACE: '它将替换版本 {version}；如果新版本启动失败，将重新启动原版本。',
  RULE_ASK: '{source} 中的询问规则 {rule} 匹配此调用。',
  RULE_UNCERTAIN: '无法根据 {source} 中的规则 {rule} 检查此命令（{reason}）。',
  PLAN_MODE_TOOL: '计划模式已开启，而此工具可能产生副作用。',
}

/** The variants of one code are tried in order: the first whose placeholders all have a parameter is used. */
type Catalog = Record<string, string | string[]>

const PROVIDER_ERROR_ZH = [
  '{provider} 返回状态码 {status}，并要求等待 {retryAfterSeconds} 秒，超过了 maxRetryAfterMs。请稍后重试。',
  '{provider} 返回状态码 {status}：{detail}',
  '{provider} 报告错误：{detail}',
  '{provider} 返回状态码 {status}。',
]

const REQUEST_SIZE_ZH =
  '请求超出模型的上下文窗口：请求约需 {requestTokens} 个 token，系统提示词、工具和指令另需 {overheadTokens} 个，'
const REQUEST_SIZE_HINT_ZH = '请缩短或拆分请求，将长文本放入文件供模型读取，或选择窗口更大的模型。'

/** An error's English text is its `message`, which is written where the error is thrown. */
const ERRORS_ZH: Catalog = {
  MISSING_CREDENTIAL: '缺少 {provider} 的 API 密钥。请运行“{command}”，或设置 {variable}。',
  AUTH: ['{keySource} 中的密钥含有空格或无效字符，请重新复制。', ...PROVIDER_ERROR_ZH],
  QUOTA: PROVIDER_ERROR_ZH,
  RATE_LIMIT: PROVIDER_ERROR_ZH,
  CONTEXT_WINDOW_EXCEEDED: [
    `${REQUEST_SIZE_ZH}而窗口为 {contextWindow} 个 token（含回复）。${REQUEST_SIZE_HINT_ZH}`,
    `${REQUEST_SIZE_ZH}提供方返回“{providerMessage}”。${REQUEST_SIZE_HINT_ZH}`,
    '新的输入超出上下文窗口：约需 {inputTokens} 个 token，而模型的窗口为 {contextWindow} 个 token。请减少单次发送的内容。',
    ...PROVIDER_ERROR_ZH,
  ],
  CERTIFICATE_UNTRUSTED:
    '无法验证 {provider}（{host}）的 TLS 证书：{detail}。如需信任私有证书颁发机构，请将 NODE_EXTRA_CA_CERTS 设为其 PEM 文件的路径。',
  CERTIFICATE_INVALID: '无法验证 {provider}（{host}）的 TLS 证书：{detail}。请检查基础 URL 和系统时间。',
  CONTENT_FILTER: PROVIDER_ERROR_ZH,
  SERVER: PROVIDER_ERROR_ZH,
  TIMEOUT: ['{provider} 在 {seconds} 秒内没有响应（{setting}）。', ...PROVIDER_ERROR_ZH],
  CONNECTION_REFUSED: '{host} 上没有服务在监听。请启动 {provider}，或更正其基础 URL。',
  TRANSPORT: [
    '通过代理 {proxy} 与 {provider}（{host}）的连接失败：{detail}',
    '与 {provider}（{host}）的连接失败：{detail}',
  ],
  WORKSPACE_MISSING:
    '此会话的工作目录 {path} 已不存在。如需在其他目录继续，请在该目录运行：dsh sessions move {sessionId}',
  NOT_A_FOLDER: '目录 {path} 不存在或无法打开。',
  SESSION_NOT_FOUND: '会话 {sessionId} 不存在。',
  SESSION_IN_USE: '会话 {sessionId} 正在使用中，请等待其结束。',
  EMPTY_PROMPT: '消息为空。',
  TOO_LARGE: [
    '一条消息最多包含 {maxCharacters} 个字符。',
    '一条消息最多包含 {maxUploads} 个图片或其他文件。',
    '{name} 超过 {maxMebibytes} MiB。请将它放入工作区，并在消息中注明路径。',
  ],
  NOT_TEXT: '{name} 既不是图片，也不是 UTF-8 文本。请将它放入工作区，并在消息中注明路径。',
}

const CATALOGS: Record<'en' | 'zh', Catalog> = { en: APPROVALS_EN, zh: { ...APPROVALS_ZH, ...ERRORS_ZH } }

/** Returns `text.message` if the catalog has no entry for `text.code`, or if `text.params` is incomplete. */
export function translateText({ code, params, message }: UserText, language: keyof typeof CATALOGS): string {
  const catalog = CATALOGS[language]
  const variants = Object.hasOwn(catalog, code) ? [catalog[code]!].flat() : []
  const template = variants.find((variant) => hasTemplateParams(variant, params))
  return template === undefined ? message : formatTemplate(template, params)
}

export function createApprovalText(code: ApprovalCode, params: TextParams = {}): UserText {
  return { code, params, message: formatTemplate(APPROVALS_EN[code], params) }
}

/** Builds the `reason` and `reasonTexts` of an approval request from its sentences. */
export function createApprovalReason(...reasonTexts: UserText[]): { reason: string; reasonTexts: UserText[] } {
  return { reason: reasonTexts.map(({ message }) => message).join(' '), reasonTexts }
}
