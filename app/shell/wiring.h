#pragma once

// Joins each page to the state behind the window. The pages themselves know nothing of the engine.
namespace lamella {

class BlockPage;
class MemoryBar;
class MemoryPage;
struct Workbench;

void connectBlockPage(BlockPage& page, Workbench& bench);
void connectMemoryPage(MemoryPage& page, MemoryBar& bar, Workbench& bench);

} // namespace lamella
