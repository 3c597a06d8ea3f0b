"""A small file in each publisher's format. They are this project's own, and model-labelled."""

PENMAN = """\
# A sample; nothing here is metadata.

# ::id owl.1 ::source field notes
# ::snt Mr. Owl (a::b) does not hoot
(h / hoot-01~e.5 :polarity -
   :ARG0 (o / owl :wiki "Q1"  # a remark (unclosed
      :name (n / name :op1 "Mr. (\\"O\\")" :op1 2)
      :ARG1-of (s / see-01 :ARG2 h)
      :mod (g / grey)))

(r / rain-01)
"""
CAMR = """\
# ::id cat.1 ::2020-01-01 10:00:00
# ::snt 小猫 说 它 在 睡 觉
(x2 / 说-01
      :arg0()  (x1_2 / 猫
            :mod()  (x1_1 / 小))
      :arg1(x4)  (x5_x6 / 睡觉-01
            :arg0()  (x3 / x1_2)
            :cause()  (x9 / thing
                  :poss()  (x1_2 / 猫))))
"""
SDP = """\
#SDP 2015
#owl
1\tOwls\towl\tNNS\t-\t-\tn:x\t_\tARG1
2\tdo\tdo\tVBP\t-\t-\t_\t_\t_
3\tn’t\t_\tRB\t+\t+\t_\t_\t_
4\tswim\tswim\tVB\t-\t+\tv:e-i\tneg\t_
"""
EDS = """\
#owl
{e2:
 _1:proper_q<0:3>[BV x3]
 x3:named<0:3>("A\\"l}"){x NUM sg}[]
 e2:_hoot_v_1<4:10>{e TENSE pres}[ARG1 x3]
}

{e1: e1:_rain_v_1[]}
"""
UCCA = """\
<?xml version="1.0" encoding="UTF-8"?>
<root passageID="owl">
<layer layerID="0">
<node ID="0.1" type="Word"><attributes text="Wake"/></node>
<node ID="0.2" type="Word"><attributes text="R&amp;D"/></node>
<node ID="0.3" type="Word"><attributes text="up"/></node>
</layer>
<layer layerID="1">
<node ID="1.1" type="FN"><edge toID="1.2" type="H"/>
<edge toID="1.4" type="A"><attributes remote="True"/></edge></node>
<node ID="1.2" type="FN"><edge toID="1.3" type="P"/><edge toID="1.5" type="A"/>
<edge toID="1.4" type="A"><category tag="A"/><category tag="G"/></edge></node>
<node ID="1.4" type="FN"><edge toID="0.2" type="Terminal"/></node>
<node ID="1.3" type="FN"><edge toID="0.3" type="Terminal"/><edge toID="0.1" type="Terminal"/></node>
<node ID="1.5" type="FN"><attributes implicit="True"/></node>
<node ID="1.6" type="LKG"><edge toID="1.2" type="LA"/></node>
</layer>
</root>
"""
PMB = """\
%%% Made for a test:
%%% boxer --input out/p01/d0042/en.parse.tags
b1 REF x1            % Al [0...2]
b1 Name x1 "a l%"    % Al [0...2]
b1 male "n.02" x1
b1 person "n.01" x1
b1 PRESUPPOSITION b2
b2 DIS b3 b4
b3 REF e1
b3 hoot "v.01" e1
b3 Agent e1 x1
b4 Patient e1 x1
% . [8...9]

%%% Another
b1 REF e1
"""
MRS = (
    "[ LTOP: h0 INDEX: e2 [ e SF: prop TENSE: past PROG: + PERF: - ] RELS: < "
    "[ udef_q<-1:-1> LBL: h4 ARG0: x3 [ x PERS: 3 NUM: pl ] RSTR: h5 BODY: h6 ] "
    "[ _zorbs/NNS_u_unknown<0:5> LBL: h7 ARG0: x3 ] [ _hoot_v_1<11:18> LBL: h1 ARG0: e2 ARG1: x3 ] "
    "> HCONS: < h0 qeq h1 h5 qeq h7 > ]"
)
TSDB = {
    "birds/relations": "item:\n  i-id :integer :key\n  i-input :string  # text\n  i-wf :integer\n\n"
    "parse:\n  parse-id :integer\n  i-id :integer\n\nresult:\n  parse-id :integer\n  mrs :string\n",
    "birds/item": "10@Zorbs were hooting \\s home@1\n20@Hoot zorbs the@0\n30@Hm@1\n",
    "birds/parse": "1@10\n2@20\n",
    "birds/result": f"1@{MRS}\n1@{MRS}\n2@{MRS}\n",
}
PML = {
    "doc.t": """<tdata xmlns="http://ufal.mff.cuni.cz/pdt/pml/"><trees id="t-s1">
<atree.rf>a#r</atree.rf><deepord>0</deepord>
<children id="and"><a><lex.rf>a#a3</lex.rf></a><t_lemma>a</t_lemma><functor>CONJ</functor>
<deepord>3</deepord><children>
<LM id="owl"><a><lex.rf>a#a1</lex.rf></a><t_lemma>sova</t_lemma><functor>ACT</functor>
<gram><sempos>n.denot</sempos><number>sg</number></gram><deepord>1</deepord>
<coref_text.rf>elsewhere</coref_text.rf></LM>
<LM id="laugh"><a><lex.rf>a#a4</lex.rf><aux.rf><LM>a#a5</LM></aux.rf></a><deepord>4</deepord>
<t_lemma>smát_se</t_lemma><functor>PRED</functor><is_member>1</is_member>
<children id="so"><t_lemma>#Oblfm</t_lemma><functor>LOC</functor><subfunctor>in</subfunctor>
<deepord>5</deepord><bridging><target_node.rf>owl</target_node.rf><type>REST</type></bridging>
</children></LM>
<LM id="sit"><a><lex.rf>a#a2</lex.rf></a><t_lemma>sedět</t_lemma><functor>PRED</functor>
<is_member>1</is_member><val_frame.rf>v#f1</val_frame.rf><deepord>2</deepord></LM>
</children></children></trees></tdata>
""",
    "doc.a": '<adata><trees id="r"><s.rf>m#s</s.rf><children>\n'
    + "".join(f'<LM id="a{i}"><m.rf>m#m{i}</m.rf></LM>\n' for i in range(1, 7))
    + "</children></trees></adata>\n",
    "doc.m": '<mdata><meta><lang>cs</lang></meta><s id="s">\n'
    + "".join(
        f'<m id="m{i}"><w.rf>w#w{i}</w.rf><form>{form}</form></m>\n'
        for i, form in enumerate(["Sova", "sedí", "a", "směje", "se", "."], 1)
    )
    + "</s></mdata>\n",
    "doc.w": "<wdata><doc>\n"
    + "".join(
        f'<w id="w{i}"><no_space_after>{int(i == 5)}</no_space_after></w>\n' for i in range(1, 7)
    )
    + "</doc></wdata>\n",
}
SAMPLES = {
    "penman": {"a.amr": PENMAN},
    "camr": {"a.camr": CAMR},
    "sdp": {"a.sdp": SDP},
    "eds": {"a.eds": EDS},
    "ucca": {"a.xml": UCCA},
    "pmb": {"a.clf": PMB, "a.clf.raw": "Al hoots.\nIt is.\n"},
    "tsdb": TSDB,
    "pml": PML,
}
