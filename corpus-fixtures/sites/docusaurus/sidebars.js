module.exports = {
  docs: ['index', { type: 'category', label: 'Guide', items: ['guide/setup', 'guide/links', 'guide/cost', 'guide/tax'] }],
}
