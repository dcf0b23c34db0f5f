#include "cli/program.h"

#include <QFileInfo>

#include <unistd.h>

#include <array>
#include <csignal>

using namespace lamella;

class ErrorsTest : public QObject {
    Q_OBJECT

private slots:
    void mistakesAreExplained_data() {
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("fragment");
        const auto row = [](const char* line, int code, const char* fragment) {
            QTest::newRow(line) << code << fragment;
        };
        row(" ", 2, "Give a command");
        row("dance", 2, "dance");
        row("info", 2, "MODEL");
        row("info sample --colour", 2, "--colour");
        row("generate sample", 2, "exactly one");
        row("generate sample --prompt a --chat b", 2, "exactly one");
        row("generate sample --prompt a --prompt b", 2, "--prompt");
        row("generate sample --prompt a --max-tokens -1", 2, "--max-tokens");
        row("generate sample --prompt a --max-tokens 99999999999999999999", 2, "--max-tokens");
        row("generate sample --prompt a --temperature nan", 2, "--temperature");
        row("generate sample --prompt a --temperature 0,7", 2, "0,7");
        row("generate sample --prompt a --temperature -1", 2, "emperature");
        row("generate sample --prompt a --top-p 2", 2, "op-p");
        row("generate sample --prompt a --context 0", 2, "--context");
        row("generate sample --prompt a --kv-type f8", 2, "f8");
        row("generate sample --prompt a --kv-type q4_k", 2, "takes f32, f16, bf16 or q8_0,");
        row("plan sample --kv-type q4_k", 2, "takes f32, f16, bf16, q8_0, fp8 or q4_0,");
        row("plan sample --weight-type q4", 2, "q4_k_m, q4_k_s,");
        row("generate sample --prompt a --device gpu", 2, "vulkan:N");
        row("generate sample --prompt a --ablate 3", 2, "--ablate");
        row("generate sample --ids 1,,2", 2, "--ids");
        row("trace sample --prompt a", 2, "--out");
        row("tokenize sample --chat a --no-bos", 2, "--no-bos");
        row("bench sample --prompt-tokens 0 --gen-tokens 0", 2, "nothing to measure");
        row("plan", 2, "--preset");
        row("plan sample --preset llama3-8b", 2, "--preset");
        row("plan --preset llama3-8b --budget 24G", 2, "24GiB");
        row("plan --preset llama3-8b --batch 0", 2, "--batch");
        row("plan --preset llama9", 1, "llama3.1-8b");
        row("plan --preset llama3-8b --kv-heads 5", 1, "heads");
        row("plan --preset llama3.1-405b --context 16M --batch 4294967295", 1, "fewer chats");
        row("info /no/such/folder", 1, "/no/such/folder");
        row("generate sample --file /no/such/file", 1, "/no/such/file");
        row("generate sample --messages /no/such/file", 1, "/no/such/file");
        row("generate sample --ids 1,999999", 1, "no token id 999999");
        row("generate sample --ids 1,2,3,4,5 --context 4", 1, "larger --context");
        row("generate sample --prompt a --ablate 99.0", 1, "no layer 99");
        row("generate sample --prompt a --ablate 0.99", 1, "no head 99");
        row("score sample --prompt a --edits /no/such/file", 1, "/no/such/file");
        row("patch sample --clean a --corrupt b --target 5", 2, "--against");
        row("patch sample --clean a --corrupt b --target 5 --against 6 --parts heads,", 2, "--parts");
        row("patch sample --clean a --corrupt b,c --target 5 --against 6", 1, "same length");
        row("patch sample --clean a --corrupt b --target 5 --against 99999", 1, "no token 99999");
        row("generate sample --prompt a --device vulkan:99", 1, "vulkan:99");
        row("trace sample --ids 1,2 --token 2 --out unwritten", 1, "from 0 to 1");
        row("trace sample --ids 1,2 --out /no/such/file", 1, "/no/such/file");
        // Before the model is looked for, and so before any work.
        for (const char* line :
             {"score ./absent --ids 1 --logits /no/such/file", "lens ./absent --ids 1 --csv /no/such/file",
              "best-of ./absent --ids 1 --pairs /no/such/file", "plan ./absent --save /no/such/file",
              "patch ./absent --clean a --corrupt b --target 5 --against 6 --csv /no/such/file"}) {
            row(line, 1, "/no/such/file: cannot be written");
        }
        row("bench sample --prompt-tokens 64 --context 32", 1, "context");
    }

    void mistakesAreExplained() {
        QFETCH(int, code);
        QFETCH(QString, fragment);
        const auto outcome = test::runCli(QProcess::splitCommand(QString(QTest::currentDataTag())));
        QVERIFY2(outcome.error.contains(fragment), qPrintable(outcome.error));
        QCOMPARE(outcome.code, code);
        QCOMPARE(outcome.out, "");
    }

    void anOutputNeverReplacesAnInput() {
        const QTemporaryDir folder;
        const QString file = test::saveFile(folder, "mine", "owl");
        for (const QString line : {"lens sample --file %1 --csv %2", "trace %1 --ids 1 --out %2",
                                   "best-of sample --ids 1 --csv %1 --pairs %2", "plan --open %1 --csv %2"}) {
            const auto outcome = test::runCli(
                QProcess::splitCommand(line.arg('"' + file + '"', '"' + folder.filePath("./mine") + '"')));
            QVERIFY2(outcome.code == 2 && outcome.error.contains("would replace"), qPrintable(outcome.error));
        }
        QCOMPARE(QFileInfo(file).size(), 3);
    }

    void helpListsCommandsAndOptions() {
        const auto outcome = test::runCli({"--help"});
        QCOMPARE(outcome.code, 0);
        QVERIFY(outcome.out.contains("tokenize"));
        QVERIFY(test::runCli({"generate", "--help"}).out.contains("--repetition-penalty"));
    }

    void withNoDriverItRunsOnTheProcessorOrSaysWhatToInstall() {
        const QMap<QString, QString> noDriver{{"VK_ICD_FILENAMES", "/no/such.json"},
                                              {"VK_DRIVER_FILES", "/no/such.json"}};
        const auto outcome =
            test::runCli({"generate", "sample", "--prompt", "a", "--device", "vulkan"}, {}, noDriver);
        QCOMPARE(outcome.code, 1);
        QVERIFY2(outcome.error.contains("mesa-vulkan-drivers"), qPrintable(outcome.error));
        for (const QString line : {"devices --json", "generate sample --prompt a", "plan sample"}) {
            QCOMPARE(test::runCli(QProcess::splitCommand(line), {}, noDriver).code, 0);
        }
    }

    void aClosedPipeIsNotASignal() {
        QProcess process;
        process.setChildProcessModifier([] {
            std::array<int, 2> ends{};
            if (::pipe(ends.data()) == 0) {
                ::close(ends[0]);
                ::dup2(ends[1], STDOUT_FILENO);
            }
            std::signal(SIGPIPE, SIG_DFL);
        });
        process.start(LAMELLA_CLI, {"info", "sample"});
        const auto outcome = test::outcomeOf(process);
        QCOMPARE(outcome.code, 1);
        QVERIFY(outcome.error.contains("Standard output"));
    }
};

LAMELLA_SUITE(ErrorsTest);
#include "errors_test.moc"
