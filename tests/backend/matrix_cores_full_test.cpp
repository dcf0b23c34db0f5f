#include "hub/hub.h"
#include "llama/forward.h"
#include "program/fusion.h"
#include "rig.h"
#include "support/suite.h"

#include <cmath>

using namespace lamella;

class MatrixCoresFullTest : public QObject {
    Q_OBJECT

    static double divergence(std::span<const float> from, std::span<const float> to) {
        const double fromTotal = logSumExp(from);
        const double toTotal = logSumExp(to);
        double sum = 0;
        for (std::size_t id = 0; id < from.size(); ++id) {
            sum += std::exp(from[id] - fromTotal) * (from[id] - fromTotal - (to[id] - toTotal));
        }
        return sum;
    }

private slots:
    void aRealModelStaysWithinTheDefaultAccuracy() {
        LAMELLA_NEEDS_VARIANT(KernelVariant::MatrixCores);
        std::shared_ptr<const Model> model;
        const QString failure =
            test::errorFrom([&] { model = Model::open(locateModel("HuggingFaceTB/SmolLM2-135M-Instruct")); });
        LAMELLA_NEEDS(model, qPrintable(failure));
        const std::vector<Message> chat{
            {"user",
             "The red key opens the garden. The blue key opens the cellar. What does the blue key open?"},
            {"assistant", "It opens the cellar, which is under the house."}};
        const Tokens tokens = model->chatPrompt(chat).ids;
        const auto count = static_cast<std::uint32_t>(tokens.size());
        const Program program = fuse(recordForward(model->spec, model->weights, PassKind::Prefill,
                                                   std::vector<Probe>{{.at = {Tap::Logits}}}),
                                     DType::F16);

        test::Rig exact(model, {.device = "vulkan", .exact = true}, DType::F32, count);
        test::Rig rounded(model, {.device = "vulkan", .tunedFor = DeviceKind::Discrete}, DType::F16, count);
        for (test::Rig* rig : {&exact, &rounded}) {
            const auto pages = rig->newPages();
            const PageTable table = pages;
            rig->run(program, {.rows = rig->rowsFor(tokens, 0, pages), .sequences = {&table, 1}});
        }
        const TensorId logits = program.captures.front().tensor;
        double mean = 0;
        for (std::uint32_t row = 0; row < count; ++row) {
            mean += divergence(exact.captured(logits, row, row), rounded.captured(logits, row, row)) / count;
        }
        qInfo("mean KL over %u tokens: %.2g", count, mean);
        QVERIFY(mean < 1e-4);
    }
};

LAMELLA_SUITE(MatrixCoresFullTest);
#include "matrix_cores_full_test.moc"
