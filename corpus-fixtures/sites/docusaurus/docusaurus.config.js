module.exports = {
  title: 'Shop',
  url: 'https://example.com',
  baseUrl: '/shop/',
  onBrokenLinks: 'warn',
  markdown: { hooks: { onBrokenMarkdownLinks: 'warn' } },
  presets: [['classic', { docs: { sidebarPath: './sidebars.js' }, blog: false }]],
}
