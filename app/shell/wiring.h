#pragma once

#include <functional>

// Joins each page to the state behind the window. The pages themselves know nothing of the engine.
namespace lamella {

class BlockPage;
class MemoryBar;
class MemoryPage;
class WhyPage;
struct Workbench;

void connectBlockPage(BlockPage& page, Workbench& bench);
/// `showBlock` brings the Block page to the front, once a place on it has been selected.
void connectWhyPage(WhyPage& page, BlockPage& block, const std::function<void()>& showBlock);
void connectMemoryPage(MemoryPage& page, MemoryBar& bar, Workbench& bench);

} // namespace lamella
