#!/bin/sh
# Stands in for gh. It knows only calls whose flags and fields are in the help of gh 2.102.
echo "${GH_HOST-}/${GH_REPO-} $*" >>"$DESK/calls"
case $* in
'issue list --state open --limit 5000 --json number,title,milestone,labels,assignees')
    echo '[{"number":2,"title":"Two","milestone":null,"labels":[],"assignees":[{"login":"octocat"}]},
        {"number":1,"title":"One","milestone":{"title":"v1"},"labels":[{"name":"bug"}],"assignees":[]}]' ;;
'issue view 1 --json title' | 'issue view 1 --json title,body,comments')
    echo '{"title":"One","body":"Text","comments":[{"author":{"login":"octocat"},"body":"Yes"}]}' ;;
'issue edit 1 --add-assignee @me' | 'issue comment 1 --body '*) ;;
'issue edit 1 --add-label a' | 'issue edit 1 --milestone v2' | 'issue close 1' | 'pr merge 41 --disable-auto') ;;
'api graphql -f query=mutation'*) ;;
'pr list --head b1 --base main --state open --json number,isCrossRepository')
    echo '[{"number":9,"isCrossRepository":true}]' ;;
'pr create --base main --head b1 --title One --body Closes #1') echo 'https://github.com/o/r/pull/41' ;;
'pr checks 4'?' --json name,bucket')
    cat "$DESK/checks" 2>/dev/null || { echo "no checks reported on the 'b1' branch" >&2 && exit 1; } ;;
'pr merge 4'?' --squash --match-head-commit '*)
    [ ! -e "$DESK/draft" ] || { echo 'is still a draft' >&2 && exit 1; } ;;
'api graphql -f query='*' -F owner={owner} -F name={repo} -F number=4'?)
    printf '{"data":{"repository":{"pullRequest":%s}}}' "$(cat "$DESK/pull")" ;;
*) echo "unknown call: $*" >&2 && exit 1 ;;
esac
