"""The second stage: some words of a text become a key, the value that a facet counts.

| rule                                                | home          |
|-----------------------------------------------------|---------------|
| singular and plural                                 | `number`      |
| base forms that a text or a word list attests       | `inflection`  |
| the same out of context, and in compounds           | `bases`       |
| the "Ein-" of "Ein- und Ausgang"                    | `suspended`   |
| case, stops, hyphens, aliases, rival spellings      | `spelling`    |
| a person's shorter names                            | `surnames`    |
| a company's "Ltd" or "GmbH"                         | `legal_forms` |
| acronyms and their long forms                       | `acronyms`    |
| the user's phrases                                  | `vocabulary/` |
| how a key is shown                                  | `labels`      |
| the capitals of a name that is all in one case      | `name_case`   |

`phrase_keys` makes a key from words alone, by `number` and `spelling`. `rules` then settles it:
`variants` gives a short form the key of what it stands for, and the vocabulary has the last word.
`lexicon` and `group` hold what is known of each word, for this stage and the later ones.
"""
