#include "support/suite.h"
#include "text/jinja/evaluator.h"
#include "text_folder.h"

using namespace lamella;

class JinjaTest : public QObject {
    Q_OBJECT

    using Cases = std::vector<std::pair<std::string, const char*>>;

    /// The output, or the line and text of the fault.
    static QString outcome(const std::string& source) {
        try {
            return QString::fromStdString(std::string(jinja::render(jinja::parse(source), {}).text.view()));
        } catch (const jinja::Fault& fault) {
            return QString("fault %1: %2").arg(fault.line).arg(fault.what());
        }
    }

    static void verifyFaults(const Cases& cases) {
        for (const auto& [source, fragment] : cases) {
            const QString result = outcome(source);
            QVERIFY2(result.startsWith("fault") && result.contains(fragment),
                     qPrintable(result.left(200) + " lacks " + fragment));
        }
    }

    static std::string times(const QString& text, int count) { return text.repeated(count).toStdString(); }

private slots:
    /// The expected texts are those of Jinja2 3.1, as transformers sets it up.
    void rendersAsJinja2() {
        const Cases cases{
            {"a\n  {% if true %}\n  b\n  {% endif %}\nc\n", "a\n  b\nc"},
            {"a \n {{- 1 -}} \n b {%- if 1 -%} c {%- endif %}", "a1bc"},
            {"  {%+ if true +%}\na {% endif %}\n\n", "  \na "},
            {"  {# note #}\na {#- note -#} b\n  {{ 1 }}\n{ }", "ab\n  1\n{ }"},
            {"{{ 'a\\n\\'\\u00e9\\x41\\101\\q' \"}}\" }}", "a\n'éAA\\q}}"},
            {"{{ 1 + 2 * 3 }} {{ 7 // -2 }} {{ -7 % 3 }} {{ 6 / 3 }} "
             "{{ 2 ** 10 }} {{ 1.5e3 }} {{ 1e-5 }} {{ 1 ~ 2 * 2 }}",
             "7 -4 2 2.0 1024 1500.0 1e-05 14"},
            {"{{ 1 < 2 < 2 }} {{ not 1 == 2 }} {{ 'a' not in 'bc' }} "
             "{{ 1 in (1,) }} {{ 'k' in {'k': 0} }} {{ [1] < [1, 0] }}",
             "False True True True True True"},
            {"{{ '' or 'b' }} {{ 0 and x.y }} {{ 'a' if false }}{{ 1 if 0 else 2 if 0 else 3 }} "
             "{{ true == 1 }}",
             "b 0 3 True"},
            {"{{ [none, \"it's\", 'a\\n', (1,), {'a': {'b': 1.0}}] }}",
             "[None, \"it's\", 'a\\n', (1,), {'a': {'b': 1.0}}]"},
            {"{{ 'héllo'[1] }} {{ 'héllo'[1:-1] }} {{ 'héllo'[::-2] }} "
             "{{ [1, 2, 3][-9:2] }} {{ [[1, 2]].0.1 }} {{ [1][5] }}",
             "é éll olh [1, 2] 2 "},
            {"{{ x }}{{ x | length }} {{ x is defined }} {{ x | default('d') }} "
             "{{ '' | d('e', true) }} {{ none.a is undefined }}",
             "0 False d e True"},
            {"{% for a in 'xyz' if a != 'y' %}{{ loop.index }}{{ loop.revindex0 }}{{ loop.last }}{{ "
             "loop.previtem }};{% endfor %}"
             "",
             "11False;20Truex;"},
            {"{% for i in range(9, 0, -2) %}{% if i == 7 %}{% continue %}"
             "{% elif i < 3 %}{% break %}{% endif %}{{ i }}{% endfor %}",
             "953"},
            {"{% for k, v in {'a': 1, 'b': 2, 'a': 3}.items() %}"
             "{{ k }}{{ v }}{% endfor %}{% for i in x %}{% else %}-{% endfor %}",
             "a3b2-"},
            {"{% set a = 1 %}{% for i in [1, 2] %}{{ a }}{% set a = 5 %}{% endfor %}{{ a }}", "111"},
            {"{% set ns = namespace(n=0) %}{% for i in range(4) %}"
             "{% set ns.n = ns.n + i %}{% endfor %}{{ ns.n }}",
             "6"},
            {"{% set a, b = 1, 2 %}{% set c %}<{{ b }}>{% endset %}"
             "{{ a }}{{ c }}{% generation %}g{% endgeneration %}",
             "1<2>g"},
            {"{% macro f(n, s='!') %}{{ n }}{{ f(n - 1, s=s) if n else s }}{% endmacro %}"
             "{{ f(2) + f(0, '?') }}",
             "210!0?"},
            {"{{ ' a  b '.split() }} {{ 'a,b,c'.split(',', 1) }} "
             "{{ 'xxaxx'.lstrip('x') }} {{ ' a\u3000' | trim }}|",
             "['a', 'b'] ['a', 'b,c'] axx a|"},
            {"{{ 'éa'.upper() }} {{ 'aB c' | capitalize }} "
             "{{ \"it's a-b\" | title }} {{ \"it's\".title() }}",
             "ÉA Ab c It's A-B It'S"},
            {"{{ 'ab'.startswith(('x', 'a')) }} {{ 'éab'.find('b') }} "
             "{{ 'aaa' | replace('a', 'b', 2) }} {{ '-'.join('ab') }}",
             "True 2 bba a-b"},
            {"{{ {'é': [1, none, true], 2: 'a\"\\n'} | tojson }} "
             "{{ '😀' | tojson(ensure_ascii=true) }}",
             "{\"é\": [1, null, true], \"2\": \"a\\\"\\n\"} \"\\ud83d\\ude00\""},
            {"{{ {'b': [], 'a': [1]} | tojson(indent=1, sort_keys=true) }} "
             "{{ [1, 2] | tojson(separators=(',', ':')) }}",
             "{\n \"a\": [\n  1\n ],\n \"b\": []\n} [1,2]"},
            {"{% set l = [{'a': 1}, {'a': 2}, {}] %}{{ l | selectattr('a', 'eq', 2) | list }} "
             "{{ l | rejectattr('a') | list }}",
             "[{'a': 2}] [{}]"},
            {"{{ [{'a': 1}, {}] | map(attribute='a', default=0) | join(',') }} "
             "{{ range(5) | select('odd') | map('string') | list }}",
             "1,0 ['1', '3']"},
            {"{{ ['b', 'C', 'a'] | sort }} {{ {'b': 1, 'a': 2} | dictsort }} "
             "{{ [2, 3, 1] | max }} {{ 'ab' | last }} {{ -2 | abs }}",
             "['a', 'b', 'C'] [('a', 2), ('b', 1)] 3 b 2"},
            {"{{ ' 12 ' | int + 1 }} {{ 'x' | int }} {{ 2.9 | int }} "
             "{{ '2' | float }} {{ 'a\\n\\nb' | indent(2) }}",
             "13 0 2 2.0 a\n\n  b"},
            {"{{ 'a' is iterable }} {{ 1 is not mapping }} {{ 0 is false }} "
             "{{ 9 is divisibleby 3 }} {{ none is sameas none }}",
             "True True False True True"},
            {"{{ dict(a=1).get('b') }} {{ dict(a=1).get('a', 2) }} "
             "{{ 'ab' * 2 }} {{ [1] + [2] }} {{ strftime_now('%%') }}",
             "None 1 abab [1, 2] %"},
        };
        for (const auto& [source, expected] : cases) {
            QCOMPARE(outcome(source), expected);
        }
    }

    void faultsNameTheirCauseAndLine() {
        verifyFaults({{"\n\n{{ a.b }}", "3: 'a' is undefined"},
                      {"{% if 1 %}\n{{ 'a' + 1 }}{% endif %}", "2: it uses an integer as a string"},
                      {"{{ 1 | novel }}", "'novel'"},
                      {"{{ 1 is novel }}", "'novel'"},
                      {"{{ 'a'.novel() }}", "'novel'"},
                      {"{{ 1 | tojson(novel=1) }}", "'novel'"},
                      {"{% novel %}", "'novel'"},
                      {"{% break %}", "'break'"},
                      {"{% for a in b %}", "endfor is missing"},
                      {"{{ 'a }}", "not closed"},
                      {"{{ 1 // 0 }}", "zero"},
                      {"caf\xE9", "UTF-8"}});
    }

    void runawayTemplatesStop() {
        const std::string grow = "{% set n = namespace(v='a') %}{% for i in range(999) %}{% set n.v = ";
        verifyFaults(
            {{"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "deep"},
             {"{{ " + times("(", 50000) + " }}", "deep"},
             {"{{ " + times("-", 50000) + "1 }}", "deep"},
             {"{{ 1" + times("+1", 50000) + " }}", "deep"},
             {times("{% if 1 %}", 50000), "deep"},
             {grow + "[n.v] %}{% endfor %}", "deep"},
             {grow + "[n.v, n.v] %}{% endfor %}", "MiB"},
             {grow + "n.v + n.v %}{% endfor %}", "MiB"},
             {"{{ 'a' * 10 ** 15 }}", "MiB"},
             {"{{ 9 ** 99 }}", "bits"},
             {"{{ 'a' | map(" + times("'map',", 50000) + ") }}", "arguments"},
             {"{{ range(99999) | select('in', range(99999)) }}", "steps"},
             {"{{ 'a' * 10 ** 6 + 'b' in 'a' * 10 ** 7 }}", "steps"},
             {"{{ range(10 ** 12) }}", "items"},
             {"{% set r = range(9999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}", "steps"}});
    }

    void anyExpressionRendersOrFaults() {
        const std::vector<std::string> values{"x",  "none", "-1",       "0",        "2.5",   "'é a'",
                                              "''", "[]",   "[1, 'a']", "{'a': 1}", "range", "namespace()"};
        const std::vector<std::string> steps{"+@",         "*@",
                                             "%@",         "<@",
                                             " in @",      "[@]",
                                             "[@:@:@]",    "(@)",
                                             ".split(@)",  ".strip(@)",
                                             "|sort",      "|join(@)",
                                             "|map(@)",    "|selectattr(@)",
                                             "|int",       "|tojson(indent=@)",
                                             "|indent(@)", "|reverse",
                                             "|max",       " is odd",
                                             ")",          "'",
                                             "%}"};
        std::mt19937 random(7);
        int faults = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string source = "{{ @" + test::randomText(random, steps, 3) + " }}";
            for (std::size_t at = source.find('@'); at != std::string::npos; at = source.find('@')) {
                source.replace(at, 1, values[random() % values.size()]);
            }
            const QString result = outcome(source);
            QVERIFY2(!result.contains(QChar::ReplacementCharacter), source.c_str());
            faults += result.startsWith("fault") ? 1 : 0;
        }
        QVERIFY(faults > 500 && faults < 2500);
    }
};

LAMELLA_SUITE(JinjaTest);
#include "jinja_test.moc"
