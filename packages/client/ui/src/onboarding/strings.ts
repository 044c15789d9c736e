import { defineTexts } from '../shared/texts.ts'

const en = {
  title: 'Connect a model',
  intro: 'Choose a provider and add its key. The key is stored on the host that runs dsh.',
  provider: 'Provider',
  model: 'Model',
  otherModel: 'Another model…',
  apiKey: 'API key',
  pasteKey: 'Paste your key',
  hasKey: 'An API key is already configured.',
  noKeyNeeded: 'No API key is required. Start the server, and enter one of its model ids.',
  connect: 'Test and use',
  connected: '{name} is connected. Send a message to start.',
  more: 'Another server…',
  AUTH: 'The API key was rejected',
  QUOTA: 'The account balance is insufficient',
  CONNECTION_REFUSED: 'The server is not running',
  failed: 'The connection test failed',
  exampleTitle: 'No API key?',
  exampleText:
    'Watch the agent fix a failing test. The replies are scripted, but the tools are executed, in a new dsh-example directory in the workspace.',
  example: 'Watch the example',
  examplePrompt: 'Fix the failing test.',
}

const zh: typeof en = {
  title: '连接模型',
  intro: '选择模型服务并添加密钥。密钥保存在运行 dsh 的主机上。',
  provider: '模型服务',
  model: '模型',
  otherModel: '其他模型…',
  apiKey: 'API 密钥',
  pasteKey: '粘贴你的密钥',
  hasKey: '已配置 API 密钥。',
  noKeyNeeded: '无需 API 密钥。请先启动服务器，再输入其中一个模型的 ID。',
  connect: '测试并使用',
  connected: '已连接 {name}，发送消息即可开始。',
  more: '其他服务器…',
  AUTH: 'API 密钥被拒绝',
  QUOTA: '账户余额不足',
  CONNECTION_REFUSED: '服务器未运行',
  failed: '连接测试失败',
  exampleTitle: '没有 API 密钥？',
  exampleText: '观看智能体修复一个失败的测试。回复是预先写好的，但工具会真实运行，并在工作区中新建 dsh-example 目录。',
  example: '观看示例',
  examplePrompt: '修复失败的测试。',
}

export const { useText, registerTexts } = defineTexts('onboarding', { en, zh })
