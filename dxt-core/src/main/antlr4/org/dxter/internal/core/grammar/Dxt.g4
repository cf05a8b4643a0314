// The rule language. docs/rule-language.md explains it.
grammar Dxt;

file : ('dxt' version=NUMBER)? declaration* EOF ;

declaration
  : 'kind' id ('[' ids ']')? ('=' meant=id '[' items ']')?                       # kind
  | 'trait' id 'of' ids ':' items                                                # trait
  | 'set' id '=' items                                                           # set
  | 'parameter' id '=' NUMBER                                                    # parameter
  | 'define' id ('(' ids ')')? '=' expr                                          # define
  | 'block' label=id '=' expr ('within' outer=id)?                                  # block
  | 'layers' ids                                                                 # layers
  | 'loop' id ('among' among=expr)? 'share' share=expr 'cost' cost=expr                                # loopMode
  | role=('interface' | 'primitive' | 'view' | 'conversion')
      name operands ('->' (type | operand (',' operand)*))? template* ('also' symmetries=ids)?
      ('requires' condition=expr)? ('aligned' aligned=ids)?
      ('means' (meaning=assignment | '{' statement+ '}'))? ensures* draws*
      ('cost' cost=expr)? code*                                                  # operation
  | 'operation' name ('or' name)* operands template* field=id? '{' statement* '}' # seed
  | 'identity' name operands mark=id? ':' left=expr ('when' condition=expr)?
      '=>' right=expr                                                            # identity
  | kind=('refinement' | 'optimization' | 'simplifier' | 'safeguard')
      name template* ('also' ids)? ':'
      left=side ('when' condition=expr)? ('heuristic' heuristic=expr)?
      '=>' right=side                                                            # rewrite
  | 'export' STRING ('or' STRING)* '(' argument (',' argument)* ')' template*
      '{' invocation+ '}'                                                        # export
  | 'idiom' name template* ':' pattern+                                          # idiom
  | 'phase' name '{' (use | plan | fuse | cull)* '}'                             # phase
  | 'spelling' name ('(' ids ')')? code+                                         # spelling
  | 'extends' id                                                                 # base
  ;

operands : '(' (operand (',' operand)*)? ')' ;
operand  : id ':' type ;
type     : id ('[' size+=expr (',' size+=expr)* ']')? atom* | base=expr 'with' atom+ ;
pattern  : expr ':=' expr ';'? ;
argument : operand | expr ;
invocation : name '(' items ')' ('when' expr)? ';'? ;
template : 'for' (ids | '(' ids ')') 'in' items ;
ensures  : 'ensures' expr ;
draws    : 'draws' name '{' statement* '}' ;
code     : 'code' ('when' expr)? STRING+ ;

use  : 'use' name (',' name)* ('from' from=id)? ('to' to=id)? step? ('in' style=id)?
         ('when' expr)? ;
step : 'by' (id | NUMBER) ;
plan : 'plan' id ;
fuse : 'fuse' ;
cull : 'cull' ids ;

side       : statement+ | assignment ;
assignment : (ids ':=')? expr ('@' layer=id)? ;
statement
  : (target (',' target)* | operand) ':=' expr ('@' layer=id)? ';'?              # assign
  | 'if' expr then=body ('else' otherwise=body)?                                 # branch
  | ('for' counter=id 'in' first=expr '..' last=expr ('while' test=expr)?
      | 'while' test=expr) body                                                  # repeat
  | (style=id | style=id? control=('sweep' | 'peel' | 'halve') splits ('and' splits)? step?
      ('advancing' count=id | position)?) body                                   # sweep
  ;
position : 'at' (id | NUMBER) ;
body   : '{' statement* '}' ;
splits : split (',' split)* ;
split  : id id ;
target : id | '[' id ((';' id)+ | (',' id)+) ']' ;

expr
  : '(' expr ')'                                                                 # group
  | NUMBER                                                                       # number
  | function=id '(' items? ')'                                                   # call
  | '[' id (';' id)+ ']'                                                         # stack
  | atom                                                                         # constant
  | expr '\''                                                                    # adjoint
  | expr '[' items ']'                                                           # convert
  | '-' expr                                                                     # negate
  | expr op=('*' | '/' | '\\' | '.*' | './') expr                                # binary
  | expr op=('+' | '-') expr                                                     # binary
  | expr op=('<=' | '<' | '>=' | '>' | '==' | '!=' | 'is') expr                  # binary
  | 'not' expr                                                                   # not
  | expr op='and' expr                                                           # binary
  | expr op='or' expr                                                            # binary
  ;

atom  : id | '[' items ']' ;
item  : '*' | '(' item (',' item)+ ')' | expr ;
items : item (',' item)* ;
ids   : id (',' id)* ;

// These keywords are names too, wherever a name can stand.
id : ID | 'ensures' | 'draws' | 'safeguard' | 'if' | 'else' | 'halve'
   | 'spelling' | 'extends' | 'advancing' | 'export' | 'at' | 'identity' | 'while' ;

// Names may hold hyphens, and keywords between them: there-and-back. A star is a wildcard, and
// $x is the value of a template variable.
name : word ('-' word)* '*'? ;
word
  : '$'? id ('$' id)*
  | NUMBER | '*' | 'and' | 'or' | 'not' | 'by' | 'in' | 'to' | 'from' | 'of' | 'for' | 'with'
  | 'block' | 'loop' | 'sweep' | 'view' | 'set' | 'is' | 'cost' | 'share' | 'use' | 'aligned'
  | 'also' | 'fuse' | 'heuristic' | 'peel' | 'among' | 'idiom' | 'refinement' | 'operation'
  ;

ID      : [A-Za-z_] [A-Za-z0-9_]* ;
// The dots of 1..10 are no part of either number.
NUMBER  : ([0-9] [0-9_]* ('.' {_input.LA(1) != '.'}? [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
STRING  : '"' ~["\r\n]* '"' ;
COMMENT : '#' ~[\r\n]* -> skip ;
// Other languages' comments. No rule takes them, so that they get a hint whatever they hold.
FOREIGN : ('//' | '/*') ~[\r\n]* ;
SPACE   : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
