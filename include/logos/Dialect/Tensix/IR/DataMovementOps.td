//===- DataMovementOps.td - Queues, the NoC, semaphores ----*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_DATAMOVEMENTOPS_TD
#define LOGOS_DIALECT_TENSIX_IR_DATAMOVEMENTOPS_TD

include "logos/Dialect/Tensix/IR/TensixDialect.td"

//===----------------------------------------------------------------------===//
// Circular buffers
//===----------------------------------------------------------------------===//

class Tensix_QueueOp<string mnemonic, string what>
    : Tensix_CallOp<mnemonic, [Tensix_InKernel]> {
  let summary = what;
  let description = [{
    `cb_}] # mnemonic # [{`. Reserving and waiting only test a count, so two in a
    row do not add up. In a compute kernel the pack thread reserves and pushes,
    and the unpack thread waits and pops.

    - **queue_c1** `pages` is at most the buffer's size.
  }];
  let arguments = (ins Tensix_Cb:$cb, Tensix_Count:$pages);
  let assemblyFormat = "$cb `,` $pages attr-dict `:` qualified(type($cb))";
  let hasVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verify() {
      return verifyPageCount(*this, getCb().getType(), getPages());
    }
  }];
}

def Tensix_ReserveBackOp
    : Tensix_QueueOp<"reserve_back", "Waits until some pages are free">;
def Tensix_PushBackOp
    : Tensix_QueueOp<"push_back", "Hands pages to the consumer">;
def Tensix_WaitFrontOp
    : Tensix_QueueOp<"wait_front", "Waits until some pages have been pushed">;
def Tensix_PopFrontOp
    : Tensix_QueueOp<"pop_front", "Hands pages back to the producer">;

//===----------------------------------------------------------------------===//
// The NoC
//===----------------------------------------------------------------------===//

class Tensix_NocOp<string mnemonic, list<Trait> traits = []>
    : Tensix_CallOp<mnemonic, traits # [Tensix_InDataMovement]> {
  let assemblyFormat = "attr-dict";
}

class Tensix_TransferOp<string mnemonic> : Tensix_NocOp<mnemonic,
    [PredOpTrait<"the buffer and the tensor have one format",
                 CPred<"getCb().getType().getFormat() == "
                       "getTensor().getType().getFormat()">>]> {
  let arguments = (ins Tensix_Cb:$cb, Index:$index, Tensix_Tiles:$tensor,
                       Index:$page);
}

def Tensix_ReadOp : Tensix_TransferOp<"read"> {
  let summary = "Starts to copy a page from DRAM";
  let description = [{
    `noc_async_read_page`, or what a `tensix.view` needs. `index` counts from the
    buffer's write pointer.
  }];
  let assemblyFormat = [{
    $tensor `[` $page `]` `into` $cb `[` $index `]` attr-dict `:`
    qualified(type($tensor)) `,` qualified(type($cb))
  }];
}

def Tensix_WriteOp : Tensix_TransferOp<"write"> {
  let summary = "Starts to copy a page to DRAM";
  let description = [{
    `noc_async_write_page`. `index` counts from the buffer's read pointer.
  }];
  let assemblyFormat = [{
    $cb `[` $index `]` `into` $tensor `[` $page `]` attr-dict `:`
    qualified(type($cb)) `,` qualified(type($tensor))
  }];
}

def Tensix_MulticastOp : Tensix_NocOp<"multicast"> {
  let summary = "Starts to copy pages to other cores";
  let description = [{
    `noc_async_write_multicast`, of the pages at the buffer's write pointer, to
    the same address in the other cores of a `width` by `height` rectangle. This
    core is the rectangle's first corner.

    - **queue_c1** `pages` is at most the buffer's size.
  }];
  let arguments = (ins Tensix_Cb:$cb, Tensix_Count:$pages, Tensix_Count:$width,
                       Tensix_Count:$height);
  let assemblyFormat = [{
    $cb `,` $pages `to` `(` $width `,` $height `)` attr-dict `:`
    qualified(type($cb))
  }];
  let hasVerifier = 1;
}

def Tensix_MoveOp : Tensix_NocOp<"move"> {
  let summary = "Rearranges a page within L1";
  let description = [{
    The thread itself copies the front page of `from` to the write pointer of `to`.
    With `spread`, each row repeats its first element. To a uint16 buffer it writes
    two pages, the high halves of the words and then the low ones. Those pass through
    Src unchanged, where a whole word would be cut. `from` may then hold anything.

    - **move_c1** It splits 32-bit pages into two or more of uint16, or else spreads
      between two buffers of f32 or of bf16.
  }];
  let arguments = (ins Tensix_Cb:$from, Tensix_Cb:$to, UnitAttr:$spread);
  let assemblyFormat = [{
    $from `into` $to (`spread` $spread^)? attr-dict `:` qualified(type($from)) `,`
    qualified(type($to))
  }];
  let hasVerifier = 1;
}

def Tensix_ReadBarrierOp : Tensix_NocOp<"read_barrier"> {
  let summary = "Waits until the thread's reads have landed";
}

def Tensix_WritesFlushedOp : Tensix_NocOp<"writes_flushed"> {
  let summary = "Waits until the thread's writes and multicasts have left L1";
}

def Tensix_WriteBarrierOp : Tensix_NocOp<"write_barrier"> {
  let summary = "Waits until the thread's writes and multicasts have landed";
}

//===----------------------------------------------------------------------===//
// Semaphores
//===----------------------------------------------------------------------===//

class Tensix_SemaphoreValueOp<string mnemonic> : Tensix_NocOp<mnemonic> {
  let arguments = (ins Tensix_Semaphore:$semaphore, Tensix_Number:$value);
  let assemblyFormat = "$semaphore `,` $value attr-dict";
}

def Tensix_SemaphoreSetOp : Tensix_SemaphoreValueOp<"semaphore_set"> {
  let summary = "Sets this core's semaphore";
}

def Tensix_SemaphoreWaitOp : Tensix_SemaphoreValueOp<"semaphore_wait"> {
  let summary = "Waits until this core's semaphore equals a value";
}

def Tensix_SemaphoreIncOp : Tensix_NocOp<"semaphore_inc"> {
  let summary = "Adds one to another core's semaphore";
  let arguments = (ins Tensix_Semaphore:$semaphore, Index:$x, Index:$y);
  let assemblyFormat = "$semaphore `at` `(` $x `,` $y `)` attr-dict";
}

def Tensix_SemaphoreMulticastOp : Tensix_NocOp<"semaphore_multicast"> {
  let summary = "Copies this core's semaphore to other cores";
  let description = [{
    The rectangle is as for `tensix.multicast`, which this may overtake unless
    the writes have been flushed.
  }];
  let arguments = (ins Tensix_Semaphore:$semaphore, Tensix_Count:$width,
                       Tensix_Count:$height);
  let assemblyFormat = "$semaphore `to` `(` $width `,` $height `)` attr-dict";
}

#endif // LOGOS_DIALECT_TENSIX_IR_DATAMOVEMENTOPS_TD
