const en = {
  skip: 'Skip to the main content',
  sidebar: 'Sidebar',
  show: 'Show the sidebar',
  hide: 'Hide the sidebar',
  offline: 'The connection to dsh is lost. Reconnecting…',
  notFound: 'Page not found',
  notFoundHint: 'The URL may be incorrect, or the plugin that renders this page is disabled.',
  home: 'Go to the home page',
}

const zh: typeof en = {
  skip: '跳到主要内容',
  sidebar: '侧边栏',
  show: '显示侧边栏',
  hide: '隐藏侧边栏',
  offline: '与 dsh 的连接已断开，正在重新连接…',
  notFound: '找不到页面',
  notFoundHint: 'URL 可能有误，或渲染此页面的插件已被禁用。',
  home: '回到首页',
}

export const STRINGS = { en, zh }
