import type { IncomingHttpHeaders } from 'node:http'

const TEXTS = {
  en: ['Sign in to dsh', 'Open the link that dsh printed in your terminal. To see it again, restart:'],
  zh: ['登录 dsh', '请打开 dsh 在终端中显示的链接。如需再次查看，请重新启动：'],
}

/** Renders the page for an unauthenticated browser. It is self-contained, because assets require authentication. */
export function renderSignedOutPage(headers: IncomingHttpHeaders): string {
  const language = headers['accept-language']?.startsWith('zh') ? 'zh' : 'en'
  const [title, hint] = TEXTS[language]
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.6 system-ui, sans-serif }
  body { display: grid; place-items: center; min-height: 100dvh; margin: 0;
    background: light-dark(#faf9f7, #1c1b1a); color: light-dark(#24221f, #ecebe8) }
  main { max-width: 360px; margin: 16px; padding: 32px; border: 1px solid #8884; border-radius: 12px }
  h1 { margin: 0; font-size: 20px; font-weight: 600 }
  p { margin: 8px 0 16px; color: light-dark(#5c5852, #b3afa8) }
  code { display: block; padding: 8px 12px; border-radius: 8px; background: #8882; font: 13px/1.6 ui-monospace, monospace }
</style>
<main><h1>${title}</h1><p>${hint}</p><code>dsh web</code></main>
</html>`
}
