export default {
  base: '/shop/',
  ignoreDeadLinks: true,
  srcExclude: ['parts/**'],
  rewrites: { 'en/:rest*': ':rest*' },
  themeConfig: { sidebar: [{ text: 'Guide', base: '/guide/', items: guide() }] },
}

function guide() {
  return [
    { text: 'Getting ready', link: 'setup' },
    { text: 'Links', link: 'links' },
  ]
}
