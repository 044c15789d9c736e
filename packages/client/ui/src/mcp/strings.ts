import { defineTexts } from '../shared/texts.ts'

const en = {
  title: 'MCP servers',
  about:
    'Servers run outside the sandbox, so a call requires approval unless its tool is allowed. Manage them with dsh mcp.',
  connecting: 'Starting',
  ready: 'Ready',
  failed: 'Failed',
  disabled: 'Off',
  restart: 'Restart',
  tools: 'Tools: {count}',
  prompts: 'Prompts: {count}',
  resources: 'Resources',
  allowed: 'Allowed',
  prompt: 'Prompt',
}

const zh: typeof en = {
  title: 'MCP 服务器',
  about: '服务器在沙箱之外运行，未被允许的工具调用需要批准。用 dsh mcp 管理服务器。',
  connecting: '正在启动',
  ready: '就绪',
  failed: '失败',
  disabled: '已关闭',
  restart: '重启',
  tools: '{count} 个工具',
  prompts: '{count} 个提示词',
  resources: '资源',
  allowed: '已允许',
  prompt: '提示词',
}

export const { useText, registerTexts } = defineTexts('mcp', { en, zh })
