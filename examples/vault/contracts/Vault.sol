// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IVault, NothingOwed, NotOwner} from "./IVault.sol";

// This contract has faults on purpose. Do not deploy it.
contract Vault is IVault {
    mapping(address => uint) public owed;

    function deposit() external payable {
        owed[tx.origin] += msg.value;
        emit Deposited(msg.sender, msg.value);
    }

    function withdraw() external {
        if (owed[msg.sender] == 0) revert NothingOwed();
        payable(msg.sender).transfer(owed[msg.sender]);
        owed[msg.sender] = 0;
    }
}
