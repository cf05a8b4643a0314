// The rule language. docs/rule-language.md explains it.
grammar Dxt;

file : ('dxt' version=NUMBER)? declaration* EOF ;

declaration
  : 'kind' ID ('[' ids ']')?                                                     # kind
  | 'trait' ID 'of' ids ':' items                                                # trait
  | 'set' ID '=' items                                                           # set
  | 'parameter' ID '=' NUMBER                                                    # parameter
  | 'define' ID ('(' ids ')')? '=' expr                                          # define
  | 'block' id=ID '=' NUMBER ('within' outer=ID)?                                # block
  | 'layers' ids                                                                 # layers
  | 'loop' ID ('among' among=expr)? 'share' share=expr 'cost' cost=expr                                # loopMode
  | role=('interface' | 'primitive' | 'view' | 'conversion')
      name operands ('->' type)? template*
      ('requires' condition=expr)? ('aligned' ids)? ('means' meaning=assignment)?
      ('cost' cost=expr)? code*                                                  # operation
  | 'operation' name ('or' name)* operands template* '{' statement* '}'          # seed
  | kind=('refinement' | 'optimization' | 'simplifier') name template* ('also' ids)? ':'
      left=side ('when' condition=expr)? ('heuristic' heuristic=expr)?
      '=>' right=side                                                            # rewrite
  | 'idiom' name template* ':' pattern+                                          # idiom
  | 'phase' name '{' (use | plan | fuse | cull)* '}'                             # phase
  ;

operands : '(' (operand (',' operand)*)? ')' ;
operand  : ID ':' type ;
type     : ID ('[' size (',' size)* ']')? atom* | expr 'with' atom+ ;
size     : ID | NUMBER ;
pattern  : expr ':=' expr ';'? ;
template : 'for' (ids | '(' ids ')') 'in' items ;
code     : 'code' ('when' expr)? STRING+ ;

use  : 'use' name (',' name)* ('from' from=ID)? ('to' to=ID)? ('by' block=ID)? ('in' style=ID)?
         ('when' expr)? ;
plan : 'plan' ID ;
fuse : 'fuse' ;
cull : 'cull' ids ;

side       : statement+ | assignment ;
assignment : (ids ':=')? expr ('@' layer=ID)? ;
statement
  : (ids | operand) ':=' expr ('@' layer=ID)? ';'?                               # assign
  | (style=ID | style=ID? ('sweep' | peel='peel') split (',' split)*) '{' statement* '}'           # sweep
  ;
split : ID ID ;

expr
  : '(' expr ')'                                                                 # group
  | NUMBER                                                                       # number
  | function=ID '(' items? ')'                                                   # call
  | atom                                                                         # constant
  | expr '\''                                                                    # adjoint
  | expr '[' items ']'                                                           # convert
  | '-' expr                                                                     # negate
  | expr op=('*' | '/') expr                                                     # binary
  | expr op=('+' | '-') expr                                                     # binary
  | expr op=('<=' | '<' | '>=' | '>' | '==' | 'is') expr                         # binary
  | 'not' expr                                                                   # not
  | expr op='and' expr                                                           # binary
  | expr op='or' expr                                                            # binary
  ;

atom  : ID | '[' items ']' ;
item  : '*' | '(' item (',' item)+ ')' | expr ;
items : item (',' item)* ;
ids   : ID (',' ID)* ;

// Names may hold hyphens, and keywords between them: there-and-back. A star is a wildcard, and
// $x is the value of a template variable.
name : word ('-' word)* '*'? ;
word
  : '$'? ID ('$' ID)*
  | NUMBER | '*' | 'and' | 'or' | 'not' | 'by' | 'in' | 'to' | 'from' | 'of' | 'for' | 'with'
  | 'block' | 'loop' | 'sweep' | 'view' | 'set' | 'is' | 'cost' | 'share' | 'use' | 'aligned'
  | 'also' | 'fuse' | 'heuristic' | 'peel' | 'among' | 'idiom'
  ;

ID      : [A-Za-z_] [A-Za-z0-9_]* ;
NUMBER  : ([0-9] [0-9_]* ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
STRING  : '"' ~["\r\n]* '"' ;
COMMENT : '#' ~[\r\n]* -> skip ;
// Other languages' comments. No rule takes them, so that they get a hint whatever they hold.
FOREIGN : ('//' | '/*') ~[\r\n]* ;
SPACE   : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
