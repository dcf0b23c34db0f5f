#include "base/units.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"
#include "hub/hub.h"

namespace lamella::cli {
namespace {

void runPull(const Arguments& arguments) {
    Task task("Downloading", formatBytes);
    const std::string path =
        pullModel(arguments.all("HUB_ID").front(), ModelFiles::All, task.progress()).string();
    task.hideBar();
    if (wantsJson(arguments)) {
        printJson({{"path", path}});
    } else {
        print(path + '\n');
    }
}

} // namespace

Command pullCommand() {
    const Options own{{"HUB_ID", " ", "owner/name on huggingface.co, or owner/name:Q4_K_M for a GGUF file",
                       Presence::Required}};
    return {"pull", "Download or update a model in the Hugging Face cache", {own, jsonOption()}, runPull};
}

} // namespace lamella::cli
