# Faults in the backend that the model must catch.
set(planted_program metal_catches)
set(planted_folder "${metal}/src")
set(planted_filter Metal.Draws*:Metal.Keeps*)

plant(missing_pool timeline.cpp "queue_->commandBufferWithUnretainedReferences()"
      "on_bare_thread(&MTL::CommandQueue::commandBufferWithUnretainedReferences, queue_.get())" "Metal model: missing pool")
plant(over_release timeline.cpp "commands->commit()" "(commands->commit(), commands->release())" "Metal model: over-release")
plant(leak draws.cpp "pipeline.state.get()" "(pipeline.state->retain(), pipeline.state.get())" "Metal model: leak")
plant(early_release timeline.cpp "step.commands->status()" "MTL::CommandBufferStatusCompleted" "Metal model: early release")
plant(empty_slot draws.cpp "(encoder.*stage.set_sampler)(entry.sampler, slot.sampler)"
      "(encoder.*stage.set_sampler)(entry.sampler, slot.sampler + 1)" "Metal model: wrong slot")
plant(swapped_slots draws.cpp "(encoder.*stage.set_texture)(entry.texture, slot.index)"
      "(encoder.*stage.set_texture)(entry.texture, slot.index ^ 1)" "FAILED.*DrawsFromTheSlots")
plant(flipped_winding draws.cpp "pipeline.front" "MTL::Winding(1 - pipeline.front)" "FAILED.*DrawsFrontFaces")

add_planted_program(LIBRARIES metal_backend_tests)
