#!/usr/bin/env bash
# Every link of the README and docs/ leads to a file, and to a heading if it names one.
source tests/packaging/support.sh

anchors() { sed -nE '/^#+ / { s/^#+ //; s/[^[:alnum:] -]//g; y/ /-/; p }' "$1"; }

broken=
while IFS=: read -r page link; do
  file=$(dirname "$page")/${link%%#*}
  [[ $link != '#'* ]] || file=$page
  if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! grep -qix -- "${link#*#}" <(anchors "$file"); }; then
    broken+=$'\n'"$page: $link"
  fi
done < <(grep -oP '\]\(\K(?!https?:)[^)]+' README.md docs/*.md)
expect "broken links" "$broken" ''
