" Vim syntax for render's scenes: see scn(5).
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'scn'

syntax keyword scnStatement let param fn
syntax keyword scnRepeat for in
syntax keyword scnConditional if else
syntax keyword scnInclude include
syntax keyword scnBoolean true false
syntax keyword scnConstant pi frame

syntax match scnNumber /\v%(<\d+\.?\d*|\.\d+)%([eE][-+]?\d+)?/
syntax match scnString /"[^"]*"/
syntax match scnComment /\v%(#|\/\/).*/ contains=@Spell
syntax region scnComment start=/\/\*/ end=/\*\// contains=@Spell
syntax sync fromstart

highlight default link scnStatement Statement
highlight default link scnRepeat Repeat
highlight default link scnConditional Conditional
highlight default link scnInclude Include
highlight default link scnBoolean Boolean
highlight default link scnConstant Constant
highlight default link scnNumber Number
highlight default link scnString String
highlight default link scnComment Comment
highlight default link scnNode Type
highlight default link scnProperty Identifier
highlight default link scnFunction Function

" The build adds these from the program's tables. They are not reserved words, so each is known by
" what follows it.
