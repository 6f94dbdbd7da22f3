package chainfile_test

import (
	"strings"
	"testing"
)

const (
	pair      = "a,b | a>b:1 b>a:1/2"
	pairChain = " | 1/4 3/4 | 1 0"
)

func columns(as, names string) options { return options{As: as, Columns: strings.Split(names, ",")} }

var edgeLists = []example{
	{"bare", "a b 1\nb a 0.5", edgeFile, pair},
	{"capitals in the extension", "1 2 1\n2 1 1", options{Name: "X.EDGES"}, "1,2 | 0 1 | 1 0"},
	{"with no hint", "a,b,1\nb,a,0.5", none, pair},
	{"three edges are no matrix", "a,b,1\nb,c,1\nc,a,1", none, "a,b,c | a>b:1 b>c:1 c>a:1"},
	{"header", "from,to,weight\na,b,1\nb,a,0.5", none, pair},
	{"header in another order", "Prob;Target;Source\n1;b;a\n0,5;a;b", none, pair},
	{"header under a title", "My chain\n\nfrom to p\na b 1\nb a 1/2", none, pair},
	{"unknown header", "Son Father n\na b 1\nb a 0.5", edgeFile, "!origin…--columns"},
	{"names with more words", "DestStationID,StartStationID,trip_count\nb,a,1\na,b,0.5", none, pair},
	{"the state before", "state,prev_state,p\nb,a,1\na,b,0.5", none, pair},
	{"R's own names", "\"\",Var1,Var2,Freq\n1,a,b,1\n2,b,a,0.5", none, pair},
	{"a header in a comment", "# target source weight\nb a 1\na b 0.5", edgeFile, pair},
	{"a header or an edge", "who whom\na b\nb a", edgeFile, "!--header yes"},
	{"a header by option", "who whom\na b\nb a", options{Format: "edges", Header: "yes"}, "a,b | a>b b>a"},
	{"a first edge that sounds like a header", "start end\nend start", edgeFile, "start,end | start>end end>start"},
	{"mixed types", "Source,Target,Type\na,b,Undirected\nb,c,Directed", none, "a,b,c | a>b b>a b>c"},
	{"directed or not", "from,to,directed,w\na,b,FALSE,2", none, "a,b | a>b:2 b>a:2"},
	{"undirected by a comment", "% sym unweighted\n1 2", edgeFile, "1,2 | 1>2 2>1"},
	{"a reverse rate", "from,to,rate,reverse_rate\na,b,1,2\nb,a,1,2", asRates, "!line 1, column 4…--columns from,to,rate"},
	{"two-way streets", "from,to,n,kind\na,b,1,two-way\nb,c,1,one-way", asCounts, "!line 1, column 4"},
	{"the step before", "state_t,state_t-1,p\nb,a,1\na,b,0.5", none, pair},
	{"three numbered edges", "dst,src,cnt\n2,1,3\n3,2,4\n1,3,1", none, "1,2,3 | 1>2:3 2>3:4 3>1:1"},
	{"half a header", "dest orig\n\na b 1\nb a 2", edgeFile, "!origin"},
	{"margins first, by another name", "from,to,n\nx,a,40\nx,b,30\nx,x,70\na,a,10\na,b,20\na,x,30\nb,a,30\nb,b,10\nb,x,40", asCounts, "!totals"},
	{"equal weights are no margins", "from,to,n\na,b,10\na,c,10\nb,a,10\nb,c,10\nc,a,10\nc,b,10", asCounts, "a,b,c | 0 1/2 1/2 | 1/2 0 1/2 | 1/2 1/2 0"},
	{"NetworkX with commas and spaces", "a, b, {'p': 1}\nb, a, {'p': 0.5}", edgeFile, pair},
	{"units", "from,to,rate,unit\na,b,1,day\nb,a,1,hour", asRates, "!line 1, column 4"},
	{"groups", "sex,from,to,n\nf,a,b,1\nf,b,a,1\nm,a,b,2", asCounts, "!line 4, column 1…several chains"},
	{"groups added up", "sex,from,to,n\nf,a,b,1\nm,a,b,2", columns("", "from,to,n"), "a,b | a>b:1 a>b:2"},
	{"actions", "from,to,rate,action\na,b,1,x\na,b,2,y", none, "a,b | a>b:1 a>b:2"},
	{"semicolons in notes", "from,to,n,note\na,b,1,x; y\nb,a,0.5,u; v", none, pair},
	{"a short list that adds up by chance", "a b 1\na c 1\nb a 1\nb c 1\nc a 1\nc b 1\nc c 2\n", asCounts, "a,b,c | 0 1/2 1/2 | 1/2 0 1/2 | 1/4 1/4 1/2"},
	{"margins on one side", "from,to,n\na,a,1\na,b,3\na,Total,4\nb,a,2\nb,Total,2", asCounts, "a,b" + pairChain},
	{"a grand total", "from,to,n\na,a,1\na,b,3\nb,a,2\nAll,All,6", asCounts, "a,b" + pairChain},
	{"an edge commented out", "a b 1\n#a a 5\nb a 0.5", edgeFile, pair},
	{"a comment or a state", "a,b,1\n#7,a,5\nb,a,0.5", edgeFile, "!line 2…quotes"},
	{"NetworkX with commas", "a,b,{'color': 'r, g', 'rate': 1}\nb,a,{'rate': np.float64(0.5)}", edgeFile, pair},
	{"NetworkX with tuples", "(0, 0) (0, 1) {}", edgeFile, "(0, 0),(0, 1) | (0, 0)>(0, 1)"},
	{"NetworkX with other data", "a b {'flow': 2}", edgeFile, "!--columns from,to,flow"},
	{"undirected", "a b 1\nb a 1.0\nb c 2\nc c 3\nc b 0", options{Format: "edges", Undirected: true}, "a,b,c | a>b:1 b>c:2 c>c:3 b>a:1 c>b:2"},
	{"undirected, with two weights", "a b 1\nb a 2", options{Format: "edges", Undirected: true}, "!a to b differs from b to a"},
	{"title", "My little Markov chain\na b 1\nb a 0.5", edgeFile, pair},
	{"R write.csv", "\"\",\"from\",\"to\",\"Freq\"\n\"1\",\"a\",\"b\",1\n\"2\",\"b\",\"a\",0.5", none, pair},
	{"R write.table", "\"from\" \"to\" \"Freq\"\n\"1\" \"a\" \"b\" 1\n\"2\" \"b\" \"a\" 0.5", none, pair},
	{"Gephi", "Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,1\nb,a,Directed,1,,0.5", none, pair},
	{"NetworkX", "a b {'weight': 1}\nb a {'weight': 0.5}", edgeFile, pair},
	{"NetworkX, no weights", "a b {}\nb a {}", edgeFile, "a,b | a>b b>a"},
	{"arrows", "a -> b: 1\nb -> a 0.5", none, pair},
	{"comments", "# from to\na b 1 # sure\nb a 0.5", edgeFile, pair},
	{"a tab before the weight", "a b\t1\nb a\t0.5", edgeFile, pair},
	{"aligned with tabs", "a\t\tb\t1\nb\ta\t\t0.5", edgeFile, pair},
	{"names with spaces", "New York\tSan Jose\nSan Jose\tNew York", edgeFile, "New York,San Jose | New York>San Jose San Jose>New York"},
	{"tuples as names", "(0,0) (0,1) 1\n(0,1) (0,0) 1", edgeFile, "(0,0),(0,1) | 0 1 | 1 0"},
	{"spaced formula", "a a 1 - p\na b p", edgeFile, "a,b | a>a:-p+1 a>b:p"},
	{"zeros, repeats and no weight", "a b 0\na b 2\nb a", edgeFile, "a,b | a>b:2 b>a"},
	{"a first edge with no weight", "a b\nb a 2", edgeFile, "a,b | a>b b>a:2"},
	{"one word in three spellings", "Sun fog 1\nfog sun 1\nsun sun. 1", edgeFile, "!Sun and sun, Sun and sun.; --spellings merge"},
	{"spellings merged", "Sun fog 1\nfog sun 1\nsun sun. 1", options{Name: "x.edges", Spellings: "merge"}, "sun,fog | sun>fog:1 fog>sun:1 sun>sun:1"},
	{"spellings kept", "Polish polish 1\npolish Polish 1", options{Name: "x.edges", Spellings: "keep"}, "Polish,polish | Polish>polish:1 polish>Polish:1"},
	{"genotypes", "AA Aa 1\naabb AABB 1", edgeFile, "AA,Aa,aabb,AABB | AA>Aa:1 aabb>AABB:1"},
	{"tight arrows", "a->b 1\nb→a 0.5", edgeFile, pair},
	{"a first edge apart", "x y k1\na b 1", options{Format: "edges", Header: "no"}, "x,y,a,b | x>y:k1 a>b:1"},
	{"numerical order", "10 9 1\n9.0 10 1", edgeFile, "9,10 | 10>9:1 9>10:1"},
	{"destination first", "rownames,Son,Father,Freq\n1,a,a,1\n2,b,a,3\n3,a,b,2\n4,b,b,0", columns("counts", "father,Son,Freq"), "a,b" + pairChain},
	{"columns by number", "rownames,Son,Father,Freq\n1,a,a,1\n2,b,a,3\n3,a,b,2", columns("counts", "3,2,4"), "a,b" + pairChain},
	{"a log of transitions", "from,to\na,a\na,b\na,b\na,b\nb,a", asCounts, "a,b" + pairChain},
	{"transposed", "a b 1\nb a 0.5", options{Format: "edges", Transpose: true}, "a,b | b>a:1 a>b:1/2"},

	{"unnamed columns", "rownames,Son,Father,Freq\n1,a,a,1\n2,b,a,3\n3,a,b,2\n4,b,b,0\n5,c,c,1", asCounts, "!--columns"},
	{"unnamed columns, square", "Son,Father,Freq\na,a,1\nb,a,3\na,b,2\nb,b,0", asCounts, "!--columns"},
	{"no such column", "x,y,z\na,b,1", columns("", "x,y,w"), "!no column \"w\"…x, y, z"},
	{"a column of no name", "x,y,z\na,b,1", columns("", " ,y"), "!--columns needs"},
	{"states of no name", "a\nb", columns("sequence", " "), "!--columns takes"},
	{"a column twice", "x,y,z\na,b,1", columns("", "x,x,z"), "!twice"},
	{"is it the weight", "from,to,year\na,b,1999\nb,a,2000", asCounts, "!line 1, column 3…--columns from,to,year"},
	{"two weights", "from,to,count,prob\na,b,3,1\nb,a,2,1", none, "!--columns"},
	{"no weights", "a b\nb a", edgeFile, "!--as counts"},
	{"cut before the weight", "a b 1\nb a", options{Format: "edges", As: "counts"}, "!line 2, column 3…missing"},
	{"cut before the target", "a b 1\nb", edgeFile, "!line 2, column 2…missing"},
	{"four cells", "a b 1\nb a 1 200", edgeFile, "!line 2, column 4"},
	{"a decimal comma among commas", "from,to,p\n1,2,0,5\n2,1,0,5", none, "!line 2, column 4"},
	{"negative", "a b -1", edgeFile, "!line 1, column 3…negative"},
	{"NaN first", "a b NaN\nc d 1", edgeFile, "!line 1, column 3"},
	{"a state with no edges out", "a b 1", edgeFile, "!state b"},
}

func TestEdgeLists(t *testing.T) { run(t, edgeLists) }

const (
	twoWalks = "a,b | a>a:1 a>b:1 b>a:1 b>b:1" // a a b and b b a; joining them would add b>b
	oneWalk  = "a,b | a>a:1 a>b:1 b>a:1"       // a a b a
)

var sequences = []example{
	{"one line", "a a b a", asSequence, oneWalk},
	{"commas", "a, a, b, a,", asSequence, oneWalk},
	{"arrows", "a -> a -> b -> a", asSequence, oneWalk},
	{"one column", "a\na\nb\na\n", asSequence, oneWalk},
	{"header", "state\na\na\nb\na\n", asSequence, oneWalk},
	{"title", "Observed in May\n\na a b a", asSequence, oneWalk},
	{"R write.csv", "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"a\"\n\"3\",\"b\"\n\"4\",\"a\"", asSequence, oneWalk},
	{"R print", "[1] \"a\" \"a\" \"b\"\n[4] \"a\"", asSequence, oneWalk},
	{"pandas Series", ",0\n0,a\n1,a\n2,b\n3,a", asSequence, oneWalk},
	{"numpy savetxt", "1.000000000000000000e+00\n0.000000000000000000e+00\n1.000000000000000000e+00", asSequence, "0,1 | 0>1:1 1>0:1"},
	{"names with spaces", "dry\nlight rain\nlight rain\ndry", asSequence, "dry,light rain | dry>light rain:1 light rain>dry:1 light rain>light rain:1"},
	{"JSON", `["a","a","b","a"]`, asSequence, oneWalk},
	{"a first line apart", "a b\n\nc c c", asSequence, "a,b,c | a>b:1 c>c:2"},
	{"a first row apart", "a,b\nc,c", asSequence, "a,b,c | a>b:1 c>c:1"},
	{"a line each", "a a b\nb b a", asSequence, twoWalks},
	{"a blank line between", "a\na\nb\n\nb\nb\na", asSequence, twoWalks},
	{"JSON arrays", `[["a","a","b"],["b","b","a"]]`, asSequence, twoWalks},
	{"padded", "a,a,b,NA\nb,b,a,", asSequence, twoWalks},
	{"a column for each wave", "id,t1,t2,t3\n1,a,a,b\n2,b,b,a", asSequence, twoWalks},
	{"a column for each copy", "copy1,copy2\na,b\na,b\nb,a", asSequence, twoWalks},
	{"columns by option", "a,b\na,b\nb,a", options{As: "sequence", Sequences: "columns"}, twoWalks},
	{"panel", "ID,Time,State\n7,0,a\n7,1,a\n7,2,b\n8,0,b\n8,1,b\n8,2,a", asSequence, twoWalks},
	{"panel out of order", "state,id,time\na,7,10\nb,8,10\nb,7,11\na,8,11\na,7,9\nb,8,9", asSequence, twoWalks},
	{"panel with no time", "id,state\n7,a\n8,b\n7,a\n8,b\n7,b\n8,a", asSequence, twoWalks},
	{"a gap in the times", "time,state\n1,a\n2,a\n3,b\n7,b\n8,b\n9,a", asSequence, twoWalks},
	{"months, newest first", "date,state\n2023-04-01,a\n2023-03-01,b\n2023-02-01,a\n2023-01-01,a", asSequence, oneWalk},
	{"named columns", "firm,year,grade\nx,1,a\nx,2,a\nx,3,b\ny,1,b\ny,2,b\ny,3,a", columns("sequence", "firm,year,grade"), twoWalks},
	{"one named column", "when,sky\nMon,a\nTue,a\nWed,b\nThu,a", columns("sequence", "sky"), oneWalk},

	{"last state unseen", "a a b a c", asSequence, "!state c…even to itself"},
	{"without the option", "a a b a c", none, "!--as sequence"},
	{"a panel without the option", "ID,Time,State\n7,0,1\n7,1,2\n7,2,1", asCounts, "!--as sequence"},
	{"unknown id column", "firm,state\nx,a\nx,a\nx,b\ny,b\ny,a", asSequence, "!\"firm\"…--columns"},
	{"unknown columns", "firm,grade\nx,a\nx,a\nx,b\ny,b\ny,a", asSequence, "!--sequences…--columns"},
	{"which way", strings.Repeat("a,b\nb,a\n", 6), asSequence, "!--sequences"},
	{"repeated time", "time,state\n1,a\n2,b\n1,b\n2,a", asSequence, "!line 4, column 1…repeated"},
	{"uneven times", "time,state\n0,a\n0.3,b\n1.7,a\n2.5,b", asSequence, "!unevenly"},
	{"ambiguous dates", "date,state\n01/02/2024,a\n02/02/2024,a", asSequence, "!line 2, column 1"},
	{"missing within", "a,NA,b,a", asSequence, "!line 1, column 2…missing"},
	{"one observation", "ACGT", asSequence, "!two observations"},
}

func TestSequences(t *testing.T) { run(t, sequences) }

var jsonFiles = []example{
	{"arrays", `[[0.25, "3/4"], [1, 0]]`, none, "1,2" + pairChain},
	{"exact digits", `[[0.99999999999999999999, 1e-20], [1, 0]]`, none, "1,2 | 99999999999999999999/1" + zeros(20) + " 1/1" + zeros(20) + " | 1 0"},
	{"states and matrix", `{"title": "x", "matrix": [[0.25, 0.75], [1, 0]], "states": ["a", "b"]}`, none, "a,b" + pairChain},
	{"numbered states", `{"P": [[0.25, 0.75], [1, 0]], "states": [5, 7]}`, none, "5,7" + pairChain},
	{"pandas split", `{"columns": ["b", "a"], "index": ["a", "b"], "data": [[0.75, 0.25], [0, 1]]}`, none, "a,b" + pairChain},
	{"nested objects", `{"a": {"a": 0.25, "b": 0.75}, "b": {"a": 1}}`, none, "a,b" + pairChain},
	{"records", `[{"from": "a", "to": "b", "p": 1}, {"p": 0.5, "to": "a", "from": "b"}]`, none, pair},
	{"node-link", `{"directed": true, "graph": {}, "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "links": [{"source": "a", "target": "b"}]}`, none, "a,b,c | a>b"},
	{"an end that is no node", `{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1}]}`, none, "!not the id of a node"},
	{"nodes and matrix", `{"nodes": ["a", "b"], "matrix": [[0.25, 0.75], [1, 0]]}`, none, "a,b" + pairChain},
	{"by columns", `{"byrow": false, "matrix": [[1, 2], [3, 0]]}`, asCounts, "!--transpose"},
	{"continuous time", `{"type": "CTMC", "matrix": [[0, 1], [1, 0]]}`, none, "rates 1,2 | 0 1 | 1 0"},
	{"triples", `{"edges": [[1, 2, 1], [2, 3, 1], [3, 1, 1]]}`, none, "1,2,3 | 1>2:1 2>3:1 3>1:1"},
	{"pandas columns", `{"a": {"a": 0.25, "b": 1}, "b": {"a": 0.75, "b": 0}}`, none, "!--transpose"},
	{"rows or columns", `{"a": {"a": 1, "b": 3}, "b": {"a": 2, "b": 0}}`, asCounts, "!--transpose"},
	{"rows by option", `{"a": {"a": 1, "b": 3}, "b": {"a": 2, "b": 0}}`, columns("counts", "outer,inner,weight"), "a,b" + pairChain},
	{"null", `{"states": ["a", "b"], "matrix": [[0, 1], [1, null]]}`, none, "!row 2, column 2…null"},
	{"ragged", `[[0, 1], [1]]`, none, "!row 2, column 2"},
	{"cut off", "[[0, 1],\n [1, 0", options{Name: "p.json"}, "!line 2, column…unexpected end"},
	{"repeated key", `{"a": {"a": 1}, "a": {"a": 1}}`, none, "!repeated"},
	{"too few labels", `{"states": ["a"], "matrix": [[0, 1], [1, 0]]}`, none, "!1 label for 2 rows"},
	{"two matrices", `{"P": [[1]], "Q": [[0]]}`, none, "!keep one"},
	{"too deep", strings.Repeat("[", 20000), options{Format: "json"}, "!depth"},
}

func TestJSON(t *testing.T) { run(t, jsonFiles) }

const (
	coordinate = "%%MatrixMarket matrix coordinate real general\n% a comment\n\n"
	array      = "%%MatrixMarket matrix array real general\n"
)

var marketFiles = []example{
	{"coordinate", coordinate + "2 2 3\n2 1 1.000\n1 2 7.5E-1\n1 1 .25\n", none, "1,2" + pairChain},
	{"array runs down the columns", array + "2 2\n0.25\n1\n0.75\n0\n", none, "1,2" + pairChain},
	{"symmetric", "%%MatrixMarket MATRIX Coordinate Integer Symmetric\n2 2 2\n1 1 1\n2 1 3\n", asCounts, "1,2" + pairChain},
	{"symmetric array", swap(array, "general", "symmetric") + "3 3\n1\n2\n3\n4\n5\n6\n", asCounts, "1,2,3 | 1/6 1/3 1/2 | 2/11 4/11 5/11 | 3/14 5/14 3/7"},
	{"pattern", swap(coordinate, "real", "pattern") + "3 3 1\n2 1\n", none, "1,2,3 | 2>1"},
	{"both triangles", swap(coordinate, "general", "symmetric") + "2 2 2\n2 1 1\n1 2 1\n", asCounts, "!line 6…one triangle"},
	{"complex", swap(coordinate, "real", "complex") + "1 1 1\n1 1 1 0", none, "!line 1, column 4"},
	{"skew", swap(coordinate, "general", "skew-symmetric"), none, "!skew"},
	{"not square", coordinate + "2 3 0", none, "!line 4, column 2…not square"},
	{"cut off", coordinate + "2 2 3\n1 2 1\n2 1 1\n", none, "!line 7…2 of the 3"},
	{"cut in a line", coordinate + "2 2 2\n1 2 1\n2 1", none, "!line 6, column 3"},
	{"cut in the last number", coordinate + "2 2 2\n1 2 1\n2 1 12", asCounts, "!line 6…cut off"},
	{"cut array", array + "2 2\n0\n1\n1\n", none, "!3 of the 4"},
	{"array typed in rows", array + "2 2\n1 3\n2 0\n", asCounts, "!line 3, column 2"},
	{"surplus", coordinate + "1 1 1\n1 1 1\n1 1 1", none, "!line 6…more entries"},
	{"counting from 0", coordinate + "1 1 1\n0 0 1", none, "!line 5, column 1…from 1 to 1"},
	{"a billion states", coordinate + "1000000000 1000000000 1\n1 1 1", none, "!limit of 1000000"},
	{"a billion entries", coordinate + "2 2 1000000000\n1 1 1", none, "!limit"},
	{"a huge array", array + "900000 900000\n1", none, "!limit"},
}

func TestMatrixMarket(t *testing.T) { run(t, marketFiles) }

var traFile = options{Name: "m.tra"}

var prismFiles = []example{
	{"DTMC", "2 3\n0 0 0.25\n0 1 .75 go\n1 0 1\n", traFile, "0,1" + pairChain},
	{"CTMC", "# Transitions (CTMC)\n2 3\n0 1 200 a\n0 1 0.5 b\n1 0 1\n", none, "rates 0,1 | 0 401/2 | 1 0"},
	{"row form", "# Transitions (DTMC)\n2 3\n0 0.25:0 0.75:1\n1 1:0\n", none, "0,1" + pairChain},
	{"combined file", "# Transitions (DTMC)\n1 1\n0 0 1\n\n# States\n(s)\n0:(0)\n", none, "0 | 1"},
	{"Storm", "ctmc\n0 1 2\n1 0 3\n", traFile, "rates 0,1 | 0 2 | 3 0"},
	{"MRMC", "STATES 2\nTRANSITIONS 3\n1 1 0.25\n1 2 0.75\n2 1 1\n", traFile, "1,2" + pairChain},
	{"rates with no header", "2 2\n0 1 200\n1 0 1\n", traFile, "!--as rates"},
	{"never normalised", "# Transitions (CTMC)\n2 2\n0 1 2\n1 0 1\n", asCounts, "!CTMC"},
	{"MDP", "# Transitions (MDP)\n1 1 1\n0 0 0 1\n", none, "!MDP"},
	{"MDP with no header", "1 1 1\n0 0 0 1\n", traFile, "!MDP"},
	{"rewards", "# Reward structure \"r\"\n# Transition rewards\n1 1\n0 0 1\n", traFile, "!does not hold transitions"},
	{"cut off", "2 3\n0 1 1\n1 0 1\n", traFile, "!2 of the 3"},
	{"cut in the last number", "2 2\n0 1 1\n1 0 1", traFile, "!line 3…cut off"},
	{"Storm, cut in the last number", "ctmc\n0 1 2\n1 0 3", traFile, "!line 3…cut off"},
	{"no size line", "0 1 1\n1 0 1\n", traFile, "!--format edges"},
	{"counting from 1", "2 2\n1 2 1\n2 1 1\n", traFile, "!line 2, column 2…from 0 to 1"},
	{"a billion states", "1000000000 1\n0 0 1\n", traFile, "!limit"},
}

func TestPRISM(t *testing.T) { run(t, prismFiles) }

var dotFiles = []example{
	{"labels of edges, not of nodes", "digraph M {\nnode [label=\"\",shape=\"box\"];\n0 [label=\"0\"];\n0 -> 0 [label=\"0.25\"];\n0 -> 1 [label=\"0.75\"];\n1 [label=\"1\"];\n1 -> 0 [label=\"1\"];\n}", none, "0,1" + pairChain},
	{"weights", `/* c */ digraph { "a" -> b [weight=1]; b:n -> a [weight=.5] } // end`, none, pair},
	{"both agree", `digraph { a -> b [weight=1.0, label=" 1"]; b -> a [weight=0.5 label=<1/2>] }`, none, pair},
	{"paths, groups and defaults", `digraph { edge [label=p]; a -> b -> {c d}; subgraph { edge [label=q]; c -> a } d -> a; e }`, none, "a,b,c,d,e | a>b:p b>c:p b>d:p c>a:q d>a:p"},
	{"annotated labels", `digraph { a -> b [label="p = 1"]; b -> a [label="0.5:go"] }`, none, pair},
	{"strict", `strict digraph { a -> b [label=5]; a -> b [label=1]; b -> a [label="1/2"] }`, none, pair},
	{"undirected", `graph { a -- a [weight=1]; a -- b [weight=3] }`, asCounts, "a,b" + pairChain},
	{"arrowheads", `digraph { a -> b [dir=back]; b -> c [dir=both] }`, none, "a,b,c | b>a b>c c>b"},
	{"start arrow", `digraph { s [style=invis]; s -> a; a -> a [label=1] }`, none, "a | 1"},
	{"a subgraph keeps its defaults", `digraph { subgraph s { edge [label=2] } edge [label=1]; subgraph s { a -> b } b -> a }`, none, "a,b | a>b:2 b>a:1"},
	{"and those of its nodes", `digraph { subgraph s { node [style=invis] } subgraph s { x } x -> a; a -> a }`, none, "a | a>a"},
	{"mixed directions", `graph { a -- b [dir=forward]; b -- c }`, none, "a,b,c | a>b b>c c>b"},
	{"an invisible end", `digraph { z [style=invis]; a -> z [label=1]; a -> a [label=3] }`, asCounts, "!state z"},
	{"another attribute", `digraph { a -> a [flow=3, penwidth=2] }`, asCounts, "!--columns flow"},
	{"widths", `digraph { a -> a [penwidth=3]; a -> a [penwidth=1] }`, asCounts, "!--columns penwidth…--columns none"},
	{"no weights by option", `digraph { a -> a [flow=3] }`, columns("counts", "none"), "a | 1"},
	{"start point", `digraph { s [shape=point]; s -> a; a -> a [label=1] }`, none, "a | 1"},
	{"no arrowhead", `digraph { a -> b [arrowhead=none] }`, asCounts, "!dir=none"},
	{"both differ", `digraph { a -> a [weight=10, label=1] }`, none, "!--columns label"},
	{"one is chosen", `digraph { a -> a [weight=10, label=1] }`, columns("", "label"), "a | 1"},
	{"negative", `digraph { a -> b [label=-1] }`, none, "!from a to b…negative"},
	{"cut off", "digraph {\n a -> b [label=1];\n", none, "!line…cut off"},
	{"unquoted fraction", "digraph {\n a -> b [label=1/2] }", none, "!line 2, column…quotes"},
	{"two graphs", "digraph { a } digraph { b }", none, "!2 graphs"},
	{"too deep", "digraph " + strings.Repeat("{", 200) + "a" + strings.Repeat("}", 200), none, "!limit"},
}

func TestDOT(t *testing.T) { run(t, dotFiles) }
